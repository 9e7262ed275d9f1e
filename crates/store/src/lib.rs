//! The database, job queue, blobs and clock. Nothing here knows about episodes or the family.

mod blobs;
mod clock;
mod db;
pub mod files;
mod home;
mod ids;
pub mod jobs;
mod lock;

use std::sync::Arc;

pub use blobs::{BlobHash, BlobWriter, Blobs};
pub use clock::{Clock, Millis};
pub use db::{Db, Tx};
pub use home::Home;
pub use lock::{Lock, Process};

/// Everything that one home keeps. Cheap to clone.
#[derive(Clone)]
pub struct Store {
    pub home: Home,
    pub db: Db,
    pub blobs: Blobs,
    pub clock: Clock,
    pub process: Arc<Process>,
}

impl Store {
    /// Opens a home, creating and migrating it as needed.
    pub async fn open(home: Home, clock: Clock) -> anyhow::Result<Self> {
        home.create()?;
        let process = Arc::new(Process::register(&home)?);
        let db = Db::open(&home, clock.clone()).await?;
        let blobs = Blobs::new(home.blobs(), process.scratch());
        Ok(Self { home, db, blobs, clock, process })
    }
}

/// Runs slow, blocking work off the async threads. A panic in it becomes an error.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> anyhow::Result<T> {
    Ok(tokio::task::spawn_blocking(work).await?)
}
