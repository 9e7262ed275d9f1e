//! A Slack bot that runs a family video studio.
