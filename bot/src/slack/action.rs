//! What a button does. It travels in the button's value, so a button means what it meant when it was shown.

use knowledge::cast::MemberId;
use knowledge::facts::FactId;
use knowledge::questions::QuestionId;
use pipeline::decisions::{DecisionId, Yes};
use pipeline::{Change, EpisodeId, VersionId};
use serde::{Deserialize, Serialize};

use super::intake::Files;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Approve(Yes),
    /// Gives up the revision under way, and approves the version before it.
    ApproveInstead(Yes),
    WaitForRevision,
    Veto {
        episode: EpisodeId,
        reason: Option<String>,
    },
    Undo {
        episode: EpisodeId,
        decision: DecisionId,
    },
    OfferChanges(VersionId),
    Revise(VersionId, Change),
    OpenWordsForm(VersionId),
    MakeOne,
    Withdraw(Files),
    Restore(Files),
    OfferToErase(Files),
    Erase(Files),
    ListFacts,
    ForgetFact(FactId),
    ForgetMember(MemberId),
    OpenAnswerForm(QuestionId),
    Answer(QuestionId, String),
}

impl Action {
    /// Scripts rely on `approve`, `change` and `veto`.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Approve(_) | Self::ApproveInstead(_) => "approve",
            Self::WaitForRevision => "wait",
            Self::Veto { .. } => "veto",
            Self::Undo { .. } => "undo",
            Self::OfferChanges(_) => "change",
            Self::Revise(_, Change::Photos) => "change_photos",
            Self::Revise(_, Change::Music) => "change_music",
            Self::Revise(_, Change::Remake) => "remake",
            Self::Revise(_, Change::Words(_)) | Self::OpenWordsForm(_) => "change_words",
            Self::MakeOne => "make",
            Self::Withdraw(_) => "dont_use",
            Self::Restore(_) => "use_again",
            Self::OfferToErase(_) => "forget",
            Self::Erase(_) => "erase",
            Self::ListFacts => "facts",
            Self::ForgetFact(_) => "forget_fact",
            Self::ForgetMember(_) => "forget_name",
            Self::OpenAnswerForm(_) | Self::Answer(..) => "answer",
        }
    }

    pub fn needs_an_approver(&self) -> bool {
        matches!(
            self,
            Self::Approve(_)
                | Self::ApproveInstead(_)
                | Self::OfferToErase(_)
                | Self::Erase(_)
                | Self::ForgetMember(_)
                | Self::ForgetFact(_)
        )
    }

    pub fn opens_a_form(&self) -> bool {
        matches!(self, Self::OpenWordsForm(_) | Self::OpenAnswerForm(_))
    }
}
