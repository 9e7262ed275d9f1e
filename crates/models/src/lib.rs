//! Vision that runs on this computer: SigLIP 2 in candle. Apart from the download, everything
//! blocks, so call it off the async threads.

mod download;
mod embedding;
mod labels;
mod locate;
mod sight;
mod siglip;

pub use download::{DOWNLOAD_BYTES, MODEL, download, is_present};
pub use embedding::Embedding;
pub use labels::{Activity, Place, Species, Topic};
pub use locate::Bounds;
pub use sight::{Sight, Vocabulary};
pub use siglip::{ImageTower, TextTower};
