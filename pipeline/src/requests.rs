//! Asking for an episode, or for another version of one.

use knowledge::ItemId;
use sqlx::types::Json;
use store::{Tx, jobs};

use crate::brief::Brief;
use crate::production::Produce;
use crate::{Audience, Change, Episode, EpisodeId, Event, Person, Stage, State, Studio, VersionId, episodes};

pub struct Request {
    /// Empty when the studio should pick.
    pub idea: String,
    pub by: Person,
    pub audience: Option<Audience>,
    /// Footage to choose from first.
    pub with: Vec<ItemId>,
}

/// Why a request or decision had no effect. It is an ordinary answer, not a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declined {
    /// A newer version or decision has taken its place.
    Superseded,
    Because(State),
}

pub type Answer<T> = sqlx::Result<Result<T, Declined>>;

impl Studio {
    pub async fn start(&self, tx: &mut Tx, request: Request) -> sqlx::Result<EpisodeId> {
        let (idea, now) = (request.idea.trim(), tx.now());
        let id = sqlx::query_scalar!(
            r#"INSERT INTO episodes (idea, requested_by, audience, state, created_at) VALUES (?, ?, ?, 'making', ?)
               RETURNING id AS "id!: EpisodeId""#,
            idea,
            request.by,
            request.audience,
            now
        )
        .fetch_one(tx.conn())
        .await?;
        let brief =
            Brief::new(self.seed.wrapping_add(id.0.cast_unsigned()), self.library.today(), request.with);
        episodes::get(tx, id).await?.begin_version(tx, &brief).await?;
        Ok(id)
    }
}

/// `version` is the one that the person was looking at. From here on it cannot be approved.
pub async fn revise(tx: &mut Tx, version: VersionId, change: Change) -> Answer<()> {
    let (episode, version) = episodes::version(tx, version).await?;
    if episode.current_version.is_some_and(|current| current > version.id) {
        return Ok(Err(Declined::Superseded));
    }
    match (episode.state, &change) {
        (State::InReview, Change::Photos | Change::Words(_) | Change::Music)
        | (State::Voided | State::Failed, Change::Remake) => {}
        (state, _) => return Ok(Err(Declined::Because(state))),
    }
    let shown = version.short.map(|short| short.items).unwrap_or_default();
    let take = episodes::versions(tx, episode.id).await?.len() as u32;
    episode.begin_version(tx, &version.brief.changed(change, &shown, take)).await.map(Ok)
}

/// For a front that has given up trying to show a version. Nobody can approve what nobody can see.
pub async fn cannot_show(tx: &mut Tx, version: VersionId) -> sqlx::Result<()> {
    let (episode, _) = episodes::version(tx, version).await?;
    if episode.is_reviewing(version).is_ok() {
        episode.enter(tx, State::Failed, None).await?;
    }
    Ok(())
}

impl Episode {
    /// Whether this very version is waiting for a decision.
    pub fn is_reviewing(&self, version: VersionId) -> Result<(), Declined> {
        match self.state {
            _ if self.current_version != Some(version) => Err(Declined::Superseded),
            State::InReview => Ok(()),
            state => Err(Declined::Because(state)),
        }
    }

    pub(crate) async fn begin_version(&self, tx: &mut Tx, brief: &Brief) -> sqlx::Result<()> {
        let (brief, now) = (Json(brief), tx.now());
        let version = sqlx::query_scalar!(
            r#"INSERT INTO versions (episode_id, brief, created_at) VALUES (?, ?, ?) RETURNING id AS "id!: VersionId""#,
            self.id,
            brief,
            now
        )
        .fetch_one(tx.conn())
        .await?;
        self.enter(tx, if self.current_version.is_some() { State::Revising } else { State::Making }, None)
            .await?;
        jobs::enqueue(tx, &Produce { episode: self.id, version }).await?;
        self.tell(tx, Event::Working { version, stage: Stage::Waiting }).await
    }
}
