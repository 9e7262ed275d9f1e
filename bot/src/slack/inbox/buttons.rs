//! What each button does. Outcomes for an episode come back later, as notices.

use knowledge::{cast, facts, questions};
use pipeline::requests::{self, Declined};
use pipeline::{State, decisions, episodes, footage, say};

use super::Turn;
use crate::slack::action::Action;
use crate::slack::intake::{Files, acknowledgement};
use crate::slack::message::{Button, Message};
use crate::slack::{cards, outbox};

impl Turn<'_> {
    pub(super) async fn press(&mut self, action: &Action) -> anyhow::Result<()> {
        let (tx, by) = (&mut self.tx, (&self.asker.user).into());
        let answer = match action {
            Action::Approve(yes) => decisions::approve(tx, yes, &by).await?.map(drop),
            Action::ApproveInstead(yes) => {
                decisions::approve_instead_of_revising(tx, yes, &by).await?.map(drop)
            }
            Action::Veto { episode, reason } => {
                decisions::veto(tx, *episode, reason.as_deref(), &by).await?.map(drop)
            }
            Action::Undo { episode, decision } => decisions::undo(tx, *episode, *decision, &by).await?,
            Action::Revise(version, change) => requests::revise(tx, *version, change.clone()).await?,
            Action::OfferChanges(version) => {
                let in_review = episodes::version(tx, *version).await?.0.is_reviewing(*version);
                if in_review.is_ok() {
                    let (key, choices) =
                        (cards::extra_key(*version, self.key), cards::changes(*version, self.bot.language));
                    outbox::show(tx, &key, &self.asker.place, &choices).await?;
                }
                in_review
            }
            Action::WaitForRevision => return self.whisper("will-show-revision").await,
            Action::MakeOne => return self.concept("").await,
            Action::Withdraw(files) => return self.withdraw(files).await,
            Action::Restore(files) => return self.restore(files).await,
            Action::OfferToErase(files) => return self.offer_to_erase(files).await,
            Action::Erase(files) => return self.erase(files).await,
            Action::ListFacts => return self.list_facts().await,
            Action::ForgetFact(fact) => {
                facts::forget(tx, *fact).await?;
                return self.reply(Message::saying(&self.word("forgotten"))).await;
            }
            Action::ForgetMember(member) => {
                cast::forget(tx, *member).await?;
                return self.reply(Message::saying(&self.word("forgotten"))).await;
            }
            Action::Answer(question, typed) => {
                return match questions::answer(tx, *question, typed, &self.asker.user.0).await? {
                    Some(learnt) => self.reply(acknowledgement(&[learnt], self.bot.language)).await,
                    None => self.whisper("answer-not-understood").await,
                };
            }
            // Already opened, before the transaction began.
            Action::OpenWordsForm(_) | Action::OpenAnswerForm(_) => Ok(()),
        };
        match answer {
            Ok(()) => Ok(()),
            Err(declined) => self.whisper(why(declined)).await,
        }
    }

    async fn withdraw(&mut self, files: &Files) -> anyhow::Result<()> {
        let items = files.items(&mut self.tx).await?;
        footage::withdraw(&mut self.tx, &items).await?;
        self.reply(files.withdrawn_message("withdrawn", items.len(), self.bot.language)).await
    }

    async fn restore(&mut self, files: &Files) -> anyhow::Result<()> {
        let items = files.items(&mut self.tx).await?;
        footage::restore(&mut self.tx, &items).await?;
        self.reply(Message::saying(&say!(self.bot.language, "restored", count = items.len()))).await
    }

    async fn offer_to_erase(&mut self, files: &Files) -> anyhow::Result<()> {
        let count = files.items(&mut self.tx).await?.len();
        let erase = Button::new(&self.word("button-erase"), &Action::Erase(files.clone())).danger();
        let spare = Button::new(&self.word("button-dont-erase"), &Action::Withdraw(files.clone()));
        self.reply(
            Message::saying(&say!(self.bot.language, "erase-ask", count = count)).buttons([erase, spare]),
        )
        .await
    }

    async fn erase(&mut self, files: &Files) -> anyhow::Result<()> {
        let items = files.items(&mut self.tx).await?;
        // The question may have been overtaken by "use them after all".
        if knowledge::items::unusable(&mut self.tx, &items).await?.len() < items.len() {
            return self.whisper("old-button").await;
        }
        self.bot.studio.forget(&mut self.tx, &items).await?;
        self.reply(Message::saying(&self.word("erased"))).await
    }
}

pub(super) fn why(declined: Declined) -> &'static str {
    match declined {
        Declined::Superseded => "old-button",
        Declined::Because(State::Making) => "not-ready",
        Declined::Because(State::InReview) => "already-waiting",
        Declined::Because(State::Revising) => "will-show-revision",
        Declined::Because(State::Approved) => "already-kept",
        Declined::Because(State::Vetoed) => "already-stopped",
        Declined::Because(State::Voided) => "card-voided",
        Declined::Because(State::Failed) => "card-failed",
    }
}
