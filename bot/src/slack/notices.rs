//! Puts the pipeline's notices into words.

use knowledge::questions::{Question, QuestionId};
use media::check::Check;
use pipeline::episodes::VersionState;
use pipeline::words::{Language, shorten};
use pipeline::{Change, Episode, Event, Failure, Notice, Stage, State, VersionId, Wording, episodes, say};
use store::Tx;
use store::jobs::{self, Claim, Handler, Outcome};

use super::action::Action;
use super::cards::{self, title_of};
use super::message::{Button, Message};
use super::outbox::{self, Place, Preview};
use super::wire::ChannelId;
use super::{Bot, intake};

pub(super) fn progress_key(version: VersionId) -> String {
    format!("progress/{version}")
}

pub(super) fn question_key(id: QuestionId) -> String {
    format!("question/{id}")
}

pub(super) fn check_id(prefix: &str, check: Check) -> String {
    format!("{prefix}-{check:?}").to_lowercase()
}

pub(super) fn question_text(question: &Question, language: Language) -> String {
    match question {
        Question::Name { species, .. } => say!(language, "ask-name", kind = species.noun()),
        Question::Birthday { name, .. } => say!(language, "ask-birthday", name = name),
    }
}

pub(super) fn remake_button(version: VersionId, language: Language) -> Button {
    Button::new(&say!(language, "button-remake"), &Action::Revise(version, Change::Remake))
}

pub(super) fn with_remake(message: Message, version: VersionId, language: Language) -> Message {
    message.buttons([remake_button(version, language)])
}

impl Handler<Notice> for Bot {
    async fn run(&self, notice: &Notice, claim: &Claim) -> anyhow::Result<Outcome> {
        let (mut tx, channel) = (self.db.write().await?, ChannelId(notice.audience.0.clone()));
        if self.settings.channels.contains(&channel) {
            let episode = episodes::get(&mut tx, notice.episode).await?;
            cards::refresh(&mut tx, &episode, &channel, self.language).await?;
            let (key, place) = (format!("notice/{}", claim.id), (&channel).into());
            Telling { tx: &mut tx, episode: &episode, place, key, language: self.language }
                .tell(&notice.event)
                .await?;
        }
        claim.finish(&mut tx).await?;
        tx.commit().await?;
        Ok(Outcome::Done)
    }
}

struct Telling<'a> {
    tx: &'a mut Tx,
    /// As it is now, which may be later than the event.
    episode: &'a Episode,
    place: Place,
    key: String,
    language: Language,
}

impl Telling<'_> {
    async fn tell(&mut self, event: &Event) -> sqlx::Result<()> {
        let (episode, language) = (self.episode, self.language);
        let about = |id: &str| Message::saying(&say!(language, id, title = title_of(episode, language)));
        match *event {
            Event::Working { version, stage } => self.progress(version, stage).await,
            Event::Ready { version } => self.send_preview(version).await,
            Event::Failed { version, ref failure } => self.failed(version, failure).await,
            Event::Reminder { version } if episode.current_version == Some(version) => {
                self.offer_again("reminder").await.map(drop)
            }
            // Its cards have changed, and `Delivered` follows.
            Event::Reminder { .. } | Event::Approved { .. } => Ok(()),
            Event::Delivered { .. } => {
                self.post(about("kept").buttons(cards::undo_button(episode, language))).await?;
                let key = format!("how-to-save/{}", self.place.channel);
                outbox::show(self.tx, &key, &self.place, &Message::saying(&say!(language, "how-to-save")))
                    .await
            }
            Event::Vetoed { decision } => {
                let undo =
                    cards::undo_button(episode, language).filter(|_| episode.decision == Some(decision));
                self.post(about("vetoed").buttons(undo)).await
            }
            Event::Undone | Event::Restored => self.back_in_review().await,
            Event::CannotDeliver => self.offer_again("cannot-deliver").await.map(drop),
            Event::Altered { version } => self.post(with_remake(about("altered"), version, language)).await,
            Event::Voided => {
                let remake = episode.current_version.map(|version| remake_button(version, language));
                self.post(about("voided").buttons(remake)).await
            }
            Event::Asking { id, ref question } => self.ask(id, question).await,
        }
    }

    async fn post(&mut self, message: Message) -> sqlx::Result<()> {
        outbox::show(self.tx, &self.key, &self.place, &message).await
    }

    async fn offer_again(&mut self, id: &str) -> sqlx::Result<bool> {
        let words = say!(self.language, id, title = title_of(self.episode, self.language));
        cards::offer_again(self.tx, self.episode, &self.place, &self.key, &words, self.language).await
    }

    async fn progress(&mut self, version: VersionId, stage: Stage) -> sqlx::Result<()> {
        if episodes::version(self.tx, version).await?.1.state == VersionState::Dropped {
            return Ok(());
        }
        let opening = match (self.episode.state, self.episode.idea.as_str()) {
            (State::Revising, _) => say!(self.language, "progress-revising"),
            (_, "") => say!(self.language, "progress-own-idea"),
            (_, idea) => say!(self.language, "progress-idea", idea = shorten(idea, Wording::LONGEST_TITLE)),
        };
        let step = say!(self.language, &format!("progress-{stage:?}").to_lowercase());
        outbox::show(
            self.tx,
            &progress_key(version),
            &self.place,
            &Message::saying(&format!("{opening} {step}")),
        )
        .await
    }

    async fn send_preview(&mut self, version: VersionId) -> sqlx::Result<()> {
        if self.episode.is_reviewing(version).is_ok() {
            outbox::change(
                self.tx,
                &progress_key(version),
                &Message::saying(&say!(self.language, "progress-sending")),
            )
            .await?;
            jobs::enqueue(self.tx, &Preview { version, channel: self.place.channel.clone() }).await?;
        }
        Ok(())
    }

    async fn failed(&mut self, version: VersionId, failure: &Failure) -> sqlx::Result<()> {
        let id = match failure {
            Failure::TooLittleFootage => "failed-too-little",
            Failure::NoOtherFootage => "failed-no-other",
            Failure::Defect(verdict) if matches!(verdict.check, Check::Black | Check::Frozen) => {
                "failed-picture"
            }
            Failure::Defect(verdict) if verdict.check == Check::Original => "failed-copy",
            Failure::Defect(_) | Failure::Trouble(_) => "failed-trouble",
        };
        let mut message = Message::saying(&say!(self.language, id));
        if self.episode.state == State::Failed {
            message = with_remake(message, version, self.language);
        }
        outbox::show(self.tx, &progress_key(version), &self.place, &message).await?;
        self.offer_again("earlier-still-waiting").await.map(drop)
    }

    async fn back_in_review(&mut self) -> sqlx::Result<()> {
        match (self.offer_again("back-in-review").await?, self.episode.current_version) {
            (false, Some(version)) if self.episode.state == State::Voided => {
                self.post(with_remake(
                    Message::saying(&say!(self.language, "card-voided")),
                    version,
                    self.language,
                ))
                .await
            }
            // It was stopped before anyone had seen it.
            (false, Some(version)) => self.send_preview(version).await,
            _ => Ok(()),
        }
    }

    async fn ask(&mut self, id: QuestionId, question: &Question) -> sqlx::Result<()> {
        let words = question_text(question, self.language);
        let mut message = Message::saying(&words);
        if let Question::Name { item, .. } = question
            && let Some(file) = intake::viewable_file(self.tx, *item, &self.place.channel).await?
        {
            message = message.picture(&file, &words);
        }
        let message = message
            .buttons([Button::new(&say!(self.language, "button-answer"), &Action::OpenAnswerForm(id))]);
        outbox::show(self.tx, &question_key(id), &self.place, &message).await
    }
}
