//! What the pipeline has to tell. A front takes these from their queue and puts them into words.

use knowledge::questions::{Question, QuestionId};
use media::check::Verdict;
use serde::{Deserialize, Serialize};
use store::Tx;
use store::jobs::{self, Job};

use crate::decisions::DecisionId;
use crate::{Episode, EpisodeId, VersionId};

store::text_id! {
    /// Where an episode was asked for, in the front's own terms.
    Audience
}

store::text_id! {
    /// Who did something, in the front's own terms.
    Person
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Waiting,
    Choosing,
    Editing,
    Checking,
}

/// Why a version came to nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    #[error("there is too little footage: it takes two different photos, or a clip of eight seconds")]
    TooLittleFootage,
    #[error("there is no other footage to choose from")]
    NoOtherFootage,
    #[error("it failed a check: {}", .0.reason)]
    Defect(Verdict),
    #[error("{0}")]
    Trouble(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Working {
        version: VersionId,
        stage: Stage,
    },
    Ready {
        version: VersionId,
    },
    Failed {
        version: VersionId,
        failure: Failure,
    },
    /// Sent a day after `Ready`, whether or not it still waits.
    Reminder {
        version: VersionId,
    },
    Approved {
        decision: DecisionId,
    },
    Vetoed {
        decision: DecisionId,
    },
    Undone,
    Delivered {
        version: VersionId,
    },
    /// The files are not those that were approved, so nothing was delivered.
    Altered {
        version: VersionId,
    },
    CannotDeliver,
    /// Some of its footage was withdrawn.
    Voided,
    /// That footage may be used after all.
    Restored,
    Asking {
        id: QuestionId,
        question: Question,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Notice {
    pub audience: Audience,
    pub episode: EpisodeId,
    pub event: Event,
}

impl Job for Notice {
    const QUEUE: &'static str = "notices";

    /// A reminder lies a day ahead, and must not hold up what comes after it.
    fn lane(&self) -> Option<String> {
        (!matches!(self.event, Event::Reminder { .. })).then(|| self.episode.to_string())
    }
}

impl Episode {
    pub(crate) async fn tell(&self, tx: &mut Tx, event: Event) -> sqlx::Result<()> {
        let Some(audience) = self.audience.clone() else { return Ok(()) };
        let hours = if matches!(event, Event::Reminder { .. }) { 24 } else { 0 };
        let notice = Notice { audience, episode: self.id, event };
        jobs::enqueue_after(tx, &notice, std::time::Duration::from_hours(hours)).await.map(drop)
    }
}
