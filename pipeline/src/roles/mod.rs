//! The roles, in the order in which an episode meets them:
//! planner, writer, storyboard, director, camera, editor, reviewer.

pub mod camera;
mod casting;
pub(crate) mod director;
pub(crate) mod editor;
pub mod planner;
pub mod reviewer;
pub(crate) mod storyboard;
pub(crate) mod writer;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The same seed and take always give the same choices.
fn chance(seed: u64, take: u32) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed ^ u64::from(take) << 40)
}
