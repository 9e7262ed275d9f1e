//! A loopback Slack with a web page, for the demo and the tests.
