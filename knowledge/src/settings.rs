use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LibrarySettings {
    /// Folders that `run` imports from as files appear.
    pub watch: Vec<PathBuf>,
    /// Whether footage imported in bulk may be used when it shows people.
    pub use_imported_people: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VisionSettings {
    pub enabled: bool,
    /// A folder that already holds the model. With it, nothing is downloaded.
    pub folder: Option<PathBuf>,
}

impl Default for VisionSettings {
    fn default() -> Self {
        Self { enabled: true, folder: None }
    }
}
