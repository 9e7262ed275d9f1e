//! Vision that runs on this computer.
