//! The work that goes on for as long as the studio is up.

use std::time::{Duration, Instant};

use futures_util::TryStreamExt;
use knowledge::Eyesight;
use knowledge::import::{Manner, Status};
use store::jobs::{self, Worker};
use tokio::time::{sleep, timeout};

use crate::Studio;
use crate::delivery::Deliver;
use crate::production::Produce;

const LOOK_AGAIN: Duration = Duration::from_secs(5);
const AFTER_TROUBLE: Duration = Duration::from_secs(600);
/// Few, so that a render never waits long for the cores.
const OBSERVED_AT_ONCE: i64 = 2;

impl Studio {
    /// Runs until dropped.
    pub async fn work(self) {
        tokio::join!(
            Worker::<Produce, _>::new(&self.store, self.clone()).serve(),
            Worker::<Deliver, _>::new(&self.store, self.clone()).serve(),
            keep_at("observe the library", || self.observe_backlog()),
            keep_at("import from the watched folders", || self.watch_folders()),
            keep_at("rest", || self.rest()),
        );
    }

    async fn observe_backlog(&self) -> anyhow::Result<()> {
        if self.library.eyes.state() == Eyesight::Missing {
            tracing::info!(
                "fetching the vision model ({} MB); episodes use whole frames until it is here",
                knowledge::MODEL_BYTES / 1_000_000
            );
            let reported = std::sync::atomic::AtomicU64::new(0);
            let report = |bytes: u64| {
                let tenths = bytes * 10 / knowledge::MODEL_BYTES;
                if reported.fetch_max(tenths, std::sync::atomic::Ordering::Relaxed) < tenths {
                    tracing::info!("vision model: {}%", tenths * 10);
                }
            };
            self.library.eyes.fetch(report).await?;
        }
        let (mut commits, mut passed_over) = (self.store.db.commits(), 0);
        while self.library.eyes.state() == Eyesight::Ready {
            let batch = self.library.unobserved(false, passed_over, OBSERVED_AT_ONCE).await?;
            if batch.is_empty() {
                break;
            }
            if jobs::unfinished::<Produce>(&mut *self.store.db.read().await?, None).await? > 0 {
                timeout(LOOK_AGAIN, commits.changed()).await.ok();
                continue;
            }
            passed_over += (batch.len() - self.library.observe(&batch, || ()).await?) as i64;
        }
        // Items on an unplugged drive are not worth checking every few seconds.
        timeout(if passed_over > 0 { AFTER_TROUBLE } else { LOOK_AGAIN }, commits.changed()).await.ok();
        Ok(())
    }

    async fn watch_folders(&self) -> anyhow::Result<()> {
        let (started, manner) =
            (Instant::now(), Manner { settled_for: Duration::from_secs(3), ..Manner::default() });
        let mut imports = std::pin::pin!(self.library.import(self.library.watched_folders(), manner));
        while let Some(imported) = imports.try_next().await? {
            if imported.status == Status::Added {
                tracing::debug!("imported a file from a watched folder");
            }
        }
        // A large folder is scanned less often, so that watching never takes much of the machine.
        sleep((started.elapsed() * 20).clamp(LOOK_AGAIN, AFTER_TROUBLE)).await;
        Ok(())
    }

    async fn rest(&self) -> anyhow::Result<()> {
        sleep(LOOK_AGAIN).await;
        self.library.rest();
        Ok(())
    }
}

async fn keep_at<F: Future<Output = anyhow::Result<()>>>(task: &str, round: impl Fn() -> F) {
    loop {
        if let Err(error) = round().await {
            tracing::warn!("cannot {task}, and will try again later: {error:#}");
            sleep(AFTER_TROUBLE).await;
        }
    }
}
