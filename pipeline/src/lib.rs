//! Episodes: the roles that make them, their checks and the decisions about them.
