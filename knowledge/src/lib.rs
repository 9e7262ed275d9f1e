//! The library of photos and clips, the cast, and what is known about them.
