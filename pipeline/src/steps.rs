//! Each role's result is stored under the hash of its input. So a restart resumes, a revision reruns
//! only what follows its change, and `trace` can show why an episode is as it is.

use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::SqliteConnection;
use sqlx::types::Json;
use store::BlobHash;

use crate::{EpisodeId, Failure, Studio, VersionId};

/// A role, given everything that it may use. There is no way to run one without its gate.
pub(crate) trait Role: Serialize + Sync {
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned + Send + Sync;

    fn perform(&self, studio: &Studio) -> impl Future<Output = Result<Self::Output, Stop>> + Send;

    /// What must hold before the output is handed on.
    fn gate(&self, output: &Self::Output) -> anyhow::Result<()>;

    /// One line for `trace`.
    fn summary(&self, output: &Self::Output) -> String;
}

/// Why a role gave no output.
pub(crate) enum Stop {
    /// Trying again cannot help.
    Failed(Failure),
    /// This cut's file has gone, is damaged, or turns out to show what it must not.
    Unusable(usize),
    /// The machine is at fault, so the job is tried again.
    Fault(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Fault(error.into())
    }
}

pub(crate) struct Steps<'a> {
    pub studio: &'a Studio,
    pub episode: EpisodeId,
    pub version: VersionId,
}

impl Steps<'_> {
    pub async fn run<R: Role>(&self, role: R) -> Result<R::Output, Stop> {
        let (name, input, db) = (R::NAME, serde_json::to_string(&role)?, &self.studio.store.db);
        let hash = BlobHash::of(input.as_bytes());
        let stored = sqlx::query_scalar!(
            "SELECT output FROM steps WHERE episode_id = ? AND role = ? AND input_hash = ?",
            self.episode,
            name,
            hash
        );
        if let Some(output) = stored.fetch_optional(&mut *db.read().await?).await? {
            return Ok(serde_json::from_str(&output)?);
        }

        let started = Instant::now();
        let output = role.perform(self.studio).await?;
        role.gate(&output)
            .map_err(|why| Stop::Failed(Failure::Trouble(format!("the {name}'s work was refused: {why}"))))?;
        let (json, summary, millis) =
            (serde_json::to_string(&output)?, role.summary(&output), started.elapsed().as_millis() as i64);
        let mut tx = db.write().await?;
        let now = tx.now();
        sqlx::query!(
            "INSERT INTO steps (episode_id, version_id, role, input_hash, input, output, summary, millis, finished_at)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            self.episode,
            self.version,
            name,
            hash,
            input,
            json,
            summary,
            millis,
            now
        )
        .execute(tx.conn())
        .await?;
        tx.commit().await?;
        Ok(output)
    }
}

#[derive(Serialize)]
pub struct Step {
    /// The version for which it first ran. Later ones reuse it.
    pub version: VersionId,
    pub role: String,
    pub summary: String,
    pub millis: i64,
    pub input: Json<Value>,
    pub output: Json<Value>,
}

/// In the order in which they ran.
pub async fn of(conn: &mut SqliteConnection, episode: EpisodeId) -> sqlx::Result<Vec<Step>> {
    sqlx::query_as!(
        Step,
        r#"SELECT version_id AS "version: VersionId", role, summary, millis, input AS "input: Json<Value>", output AS "output: Json<Value>"
           FROM steps WHERE episode_id = ? ORDER BY id"#,
        episode
    )
    .fetch_all(conn)
    .await
}
