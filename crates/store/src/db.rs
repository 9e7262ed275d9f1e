//! SQLite: any number of readers, and one writer whose commits survive a power cut.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::migrate::MigrateError;
use sqlx::pool::PoolConnection;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Sqlite, SqliteConnection, SqlitePool, Transaction};
use tokio::sync::watch;

use crate::{Clock, Home, Lock, Millis};

#[derive(Clone)]
pub struct Db {
    readers: SqlitePool,
    writer: SqlitePool,
    clock: Clock,
    commits: watch::Sender<()>,
}

impl Db {
    pub(crate) async fn open(home: &Home, clock: Clock) -> anyhow::Result<Self> {
        let path = home.lock("start");
        // Two commands may open an empty home at once, and sqlx does not lock SQLite while it migrates.
        let _migrating = crate::blocking(move || Lock::take(&path)).await??;
        let options = SqliteConnectOptions::new()
            .filename(home.database())
            .busy_timeout(Duration::from_secs(30))
            .synchronous(SqliteSynchronous::Full);
        let writer = SqlitePoolOptions::new()
            .max_connections(1)
            .test_before_acquire(false)
            .connect_with(options.clone().create_if_missing(true).journal_mode(SqliteJournalMode::Wal))
            .await
            .with_context(|| format!("cannot open {}", home.database().display()))?;
        match sqlx::migrate!("../../migrations").run(&writer).await {
            Err(MigrateError::VersionMissing(_)) => {
                bail!("a newer Kinreel wrote this home; upgrade Kinreel to open it")
            }
            migrated => migrated.context("cannot bring the database up to date")?,
        }
        let readers = SqlitePoolOptions::new()
            .test_before_acquire(false)
            .connect_lazy_with(options.pragma("query_only", "on"));
        Ok(Self { readers, writer, clock, commits: watch::Sender::default() })
    }

    pub async fn read(&self) -> sqlx::Result<PoolConnection<Sqlite>> {
        self.readers.acquire().await
    }

    /// Blocks every other writer until it ends, so do nothing slow while holding it.
    pub async fn write(&self) -> sqlx::Result<Tx> {
        let inner = self.writer.begin_with("BEGIN IMMEDIATE").await?;
        Ok(Tx { inner, now: self.clock.now(), commits: self.commits.clone() })
    }

    /// Changes at every commit of this process. Subscribe before querying, and poll as well:
    /// other processes commit silently.
    pub fn commits(&self) -> watch::Receiver<()> {
        self.commits.subscribe()
    }
}

/// A write transaction. Dropping it rolls back.
pub struct Tx {
    inner: Transaction<'static, Sqlite>,
    now: Millis,
    commits: watch::Sender<()>,
}

impl Tx {
    /// The one moment at which everything in this transaction happens.
    pub fn now(&self) -> Millis {
        self.now
    }

    pub fn conn(&mut self) -> &mut SqliteConnection {
        &mut self.inner
    }

    pub async fn commit(self) -> sqlx::Result<()> {
        self.inner.commit().await?;
        self.commits.send_replace(());
        Ok(())
    }
}

impl Deref for Tx {
    type Target = SqliteConnection;

    fn deref(&self) -> &SqliteConnection {
        &self.inner
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut SqliteConnection {
        &mut self.inner
    }
}
