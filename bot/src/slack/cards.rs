//! A preview's cards. They are drawn from the episode as it now is, so they cannot disagree with it or with each other.

use knowledge::Eyesight;
use pipeline::decisions::{Destination, Yes};
use pipeline::episodes::VersionState;
use pipeline::roles::planner::Fit;
use pipeline::words::{Language, shorten};
use pipeline::{Change, Episode, Short, State, VersionId, Wording, episodes, say};
use store::Tx;

use super::action::Action;
use super::message::{Button, Message};
use super::notices;
use super::outbox::{self, Place};
use super::wire::ChannelId;

pub(super) fn title_of(episode: &Episode, language: Language) -> String {
    let idea = Some(shorten(&episode.idea, Wording::LONGEST_TITLE)).filter(|idea| !idea.is_empty());
    episode.title.clone().or(idea).unwrap_or_else(|| say!(language, "untitled"))
}

pub(super) fn yes_to(version: VersionId, short: &Short) -> Yes {
    Yes { version, seal: short.seal(), destination: Destination::Exports }
}

/// For a further message with a version's buttons, which is retired along with its cards.
pub(super) fn extra_key(version: VersionId, name: &str) -> String {
    format!("extra/{version}/{name}")
}

pub(super) fn review_buttons(
    episode: &Episode,
    version: VersionId,
    short: &Short,
    language: Language,
) -> Vec<Button> {
    vec![
        Button::new(&say!(language, "button-approve"), &Action::Approve(yes_to(version, short))).primary(),
        Button::new(&say!(language, "button-change"), &Action::OfferChanges(version)),
        Button::new(&say!(language, "button-veto"), &Action::Veto { episode: episode.id, reason: None }),
    ]
}

pub(super) fn undo_button(episode: &Episode, language: Language) -> Option<Button> {
    Some(Button::new(
        &say!(language, "button-undo"),
        &Action::Undo { episode: episode.id, decision: episode.decision? },
    ))
}

pub(super) fn changes(version: VersionId, language: Language) -> Message {
    Message::saying(&say!(language, "change-what")).buttons([
        Button::new(&say!(language, "button-photos"), &Action::Revise(version, Change::Photos)),
        Button::new(&say!(language, "button-words"), &Action::OpenWordsForm(version)),
        Button::new(&say!(language, "button-music"), &Action::Revise(version, Change::Music)),
    ])
}

/// Brings every message about an episode's versions up to date.
pub(super) async fn refresh(
    tx: &mut Tx,
    episode: &Episode,
    channel: &ChannelId,
    language: Language,
) -> sqlx::Result<()> {
    for version in episodes::versions(tx, episode.id).await? {
        let ts = outbox::preview_ts(tx, version.id).await?;
        if version.state == VersionState::Dropped
            || ts.is_none() && version.short.is_some() && episode.state == State::Vetoed
        {
            outbox::change(
                tx,
                &notices::progress_key(version.id),
                &Message::saying(&say!(language, "progress-stopped")),
            )
            .await?;
        }
        let (Some(short), Some(ts)) = (&version.short, ts) else { continue };
        let card = Card { episode, version: version.id, short, language };
        outbox::show(tx, &format!("card/{}", version.id), &channel.into(), &card.short()).await?;
        outbox::show(
            tx,
            &format!("details/{}", version.id),
            &Place { channel: channel.clone(), thread: Some(ts) },
            &card.detailed(),
        )
        .await?;
        if episode.is_reviewing(version.id).is_err() {
            for key in outbox::keys_under(tx, &extra_key(version.id, "")).await? {
                outbox::change(tx, &key, &Message::saying(&say!(language, "settled", title = &short.title)))
                    .await?;
            }
        }
    }
    Ok(())
}

/// Repeats the buttons at the foot of the channel, under `words`, if the episode is waiting for them.
pub(super) async fn offer_again(
    tx: &mut Tx,
    episode: &Episode,
    place: &Place,
    name: &str,
    words: &str,
    language: Language,
) -> sqlx::Result<bool> {
    let Some(id) = episode.current_version.filter(|_| episode.state == State::InReview) else {
        return Ok(false);
    };
    let (_, version) = episodes::version(tx, id).await?;
    let (Some(short), Some(_)) = (&version.short, version.shown_at) else { return Ok(false) };
    let message = Message::saying(words).buttons(review_buttons(episode, id, short, language));
    outbox::show(tx, &extra_key(id, name), place, &message).await.map(|()| true)
}

struct Card<'a> {
    episode: &'a Episode,
    version: VersionId,
    short: &'a Short,
    language: Language,
}

impl Card<'_> {
    fn short(&self) -> Message {
        let message = Message::titled(&self.short.title).line(&self.status());
        let notes: Vec<String> = self.notes().map(|id| say!(self.language, id)).collect();
        let is_open = self.episode.is_reviewing(self.version).is_ok();
        if is_open && !notes.is_empty() { message.line(&notes.join(" ")) } else { message }
            .buttons(self.buttons())
    }

    fn detailed(&self) -> Message {
        let language = self.language;
        let cuts = (1..).zip(&self.short.timeline.cuts).map(|(number, cut)| {
            let (id, words) =
                cut.caption.as_deref().map_or(("details-cut-silent", ""), |words| ("details-cut", words));
            say!(language, id, number = number, seconds = format!("{:.1}", cut.seconds), words = words)
        });
        let checks = self
            .short
            .checks
            .iter()
            .map(|verdict| say!(language, &notices::check_id("check", verdict.check)));
        Message::saying(&say!(language, "details-title", title = &self.short.title))
            .line(&cuts.collect::<Vec<_>>().join("\n"))
            .line(&say!(language, "details-checks", checks = checks.collect::<Vec<_>>().join(" · ")))
            .line(&say!(language, "details-cost"))
            .line(&self.status())
            .buttons(self.buttons())
    }

    fn is_current(&self) -> bool {
        self.episode.current_version == Some(self.version)
    }

    fn status(&self) -> String {
        let id = match self.episode.state {
            _ if !self.is_current() => "card-replaced",
            State::InReview => "card-in-review",
            State::Making | State::Revising => "card-revising",
            State::Approved => "card-approved",
            State::Vetoed => "card-vetoed",
            State::Voided => "card-voided",
            State::Failed => "card-failed",
        };
        say!(self.language, id)
    }

    fn notes(&self) -> impl Iterator<Item = &'static str> {
        let Short { fit, eyesight, shows_people, has_clip_sound, .. } = *self.short;
        let can_see = eyesight == Eyesight::Ready;
        let notes = [
            (can_see && fit == Fit::Nearest, "note-nearest"),
            (can_see && fit == Fit::Partial, "note-partial"),
            (eyesight == Eyesight::Off, "note-vision-off"),
            (eyesight == Eyesight::Missing, "note-vision-missing"),
            (shows_people, "note-people"),
            (has_clip_sound, "note-sound"),
        ];
        notes.into_iter().filter_map(|(applies, id)| applies.then_some(id))
    }

    fn buttons(&self) -> Vec<Button> {
        match self.episode.state {
            _ if !self.is_current() => Vec::new(),
            State::InReview => review_buttons(self.episode, self.version, self.short, self.language),
            State::Approved | State::Vetoed => undo_button(self.episode, self.language).into_iter().collect(),
            State::Voided | State::Failed => vec![notices::remake_button(self.version, self.language)],
            State::Making | State::Revising => Vec::new(),
        }
    }
}
