//! `/studio`: what is waiting, planned and done, and what the studio knows.

use knowledge::facts::Aspect;
use knowledge::{cast, facts};
use pipeline::{Episode, State, episodes, say};

use super::Turn;
use crate::slack::action::Action;
use crate::slack::cards::{self, title_of};
use crate::slack::message::{Button, Message};

const MOST_LISTED: usize = 5;

impl Turn<'_> {
    pub(super) async fn overview(&mut self) -> anyhow::Result<()> {
        let (all, language) = (self.episodes().await?, self.bot.language);
        let newest = |states: &[State]| {
            all.iter().rev().filter(|episode| states.contains(&episode.state)).collect::<Vec<&Episode>>()
        };
        let (waiting, planned, done) = (
            newest(&[State::InReview]),
            newest(&[State::Making, State::Revising]),
            newest(&[State::Approved, State::Vetoed]),
        );

        let mut message = Message::titled(&self.word("studio-title")).line(&say!(
            language,
            "studio-waiting",
            count = waiting.len()
        ));
        for episode in waiting.iter().take(MOST_LISTED) {
            message = message.line(&say!(language, "studio-entry", title = title_of(episode, language)));
            let shown = episodes::versions(&mut self.tx, episode.id)
                .await?
                .into_iter()
                .find(|it| Some(it.id) == episode.current_version && it.shown_at.is_some());
            if let Some((version, Some(short))) = shown.map(|version| (version.id, version.short)) {
                message = message.buttons(cards::review_buttons(episode, version, &short, language));
            }
        }
        message = message.line(&say!(language, "studio-planned", count = planned.len()));
        for episode in planned.iter().take(MOST_LISTED) {
            message = message.line(&say!(language, "studio-entry", title = title_of(episode, language)));
        }
        let kept = done.iter().filter(|episode| episode.state == State::Approved).count();
        message = message.line(&say!(language, "studio-done", count = kept));
        for (episode, undo) in done
            .iter()
            .take(MOST_LISTED)
            .filter_map(|episode| Some((episode, cards::undo_button(episode, language)?)))
        {
            let id = if episode.state == State::Approved { "studio-kept" } else { "studio-stopped" };
            message = message.line_with(&say!(language, id, title = title_of(episode, language)), undo);
        }
        let knows_anyone = !cast::list(&mut self.tx).await?.is_empty();
        let facts = knows_anyone.then(|| Button::new(&self.word("button-facts"), &Action::ListFacts));
        self.reply(message.buttons(
            [Button::new(&self.word("button-make"), &Action::MakeOne).primary()].into_iter().chain(facts),
        ))
        .await
    }

    pub(super) async fn list_facts(&mut self) -> anyhow::Result<()> {
        let (language, all) = (self.bot.language, facts::list(&mut self.tx, false).await?);
        let mut message = Message::saying(&self.word("facts-title"));
        for member in cast::list(&mut self.tx).await? {
            message = message.line_with(
                &member.name,
                Button::new(&self.word("button-forget-name"), &Action::ForgetMember(member.id)),
            );
            for fact in all.iter().filter(|fact| fact.about == member.name) {
                let id = if fact.aspect == Aspect::Birthday { "fact-birthday" } else { "fact" };
                let line =
                    say!(language, id, name = &member.name, value = fact.value.trim_start_matches('-'));
                message = message
                    .line_with(&line, Button::new(&self.word("button-forget"), &Action::ForgetFact(fact.id)));
            }
        }
        self.reply(message).await
    }
}
