//! The writer, without a language model: a hook, a middle and an ending, in one of several shapes.
//!
//! It states only what it was given: the idea, the family's own words, capture dates and names. Its
//! other lines are asides that claim nothing.

use anyhow::ensure;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use knowledge::Item;
use media::timeline::Occasion;
use media::{drawable, reading_time};
use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::camera::SLOWEST;
use super::planner::{Angle, Concept};
use crate::brief::Brief;
use crate::steps::{Role, Stop};
use crate::words::{FluentArgs, Language, shorten};
use crate::{Settings, Studio, Wording};

/// The family's words become a caption only if a sentence of them is this short, in characters.
const LONGEST_QUOTE: usize = 70;

#[derive(Serialize)]
pub(crate) struct Writer<'a> {
    idea: &'a str,
    concept: &'a Concept,
    wording: &'a Wording,
    language: Language,
    second_language: Option<Language>,
    seed: u64,
    take: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Shape {
    /// The family's words and the dates, in order of time.
    Album,
    Countdown,
    /// Which is the best? We can't choose.
    Favourite,
    WaitForIt,
    ThenAndNow,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Script {
    pub shape: Shape,
    pub title: String,
    /// The first is the hook, and the last the ending.
    pub beats: Vec<Beat>,
    pub closing: String,
    pub description: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Beat {
    /// An index into the concept's footage.
    pub footage: usize,
    pub caption: Option<String>,
    pub translation: Option<String>,
}

/// One of the studio's own lines, which can be said in either language.
struct Line {
    id: String,
    turn: usize,
    arguments: FluentArgs<'static>,
}

impl Line {
    fn new(id: impl Into<String>, turn: usize) -> Self {
        Self { id: id.into(), turn, arguments: FluentArgs::new() }
    }

    fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.arguments.set(name, value.to_string());
        self
    }

    fn said(&self, language: Language) -> String {
        drawable(&language.variant(&self.id, self.turn, &self.arguments))
    }
}

impl Shape {
    fn key(self) -> &'static str {
        match self {
            Self::Album => "album",
            Self::Countdown => "countdown",
            Self::Favourite => "favourite",
            Self::WaitForIt => "wait",
            Self::ThenAndNow => "growing",
        }
    }
}

impl<'a> Writer<'a> {
    pub fn new(idea: &'a str, concept: &'a Concept, brief: &'a Brief, settings: &Settings) -> Self {
        let (language, second_language) = (settings.language, settings.episodes.second_language);
        Self {
            idea,
            concept,
            wording: &brief.wording,
            language,
            second_language,
            seed: brief.seed,
            take: brief.story_take,
        }
    }

    fn shape(&self, chance: &mut impl RngExt) -> Shape {
        let (footage, shots) = (&self.concept.footage, self.concept.shots.len());
        let mut quotes: Vec<String> = footage.iter().filter_map(quote).collect();
        quotes.sort();
        quotes.dedup();
        let shapes: &[Shape] = match self.concept.angle {
            Angle::GrowingUp => &[Shape::ThenAndNow],
            Angle::YearAgo => &[Shape::Album],
            Angle::Moments if quotes.len() * 2 > shots && self.take == 0 => &[Shape::Album],
            Angle::Moments if shots < 4 || shots > footage.len() => &[Shape::Album, Shape::WaitForIt],
            Angle::Moments => &[Shape::Album, Shape::WaitForIt, Shape::Countdown, Shape::Favourite],
        };
        shapes.choose(chance).copied().unwrap_or(Shape::Album)
    }

    /// An album goes by date. The other shapes open on the second best and save the best for last.
    fn order(&self, shape: Shape, zone: &TimeZone) -> Vec<usize> {
        let (footage, mut shots) = (&self.concept.footage, self.concept.shots.clone());
        if matches!(shape, Shape::Album | Shape::ThenAndNow) && shots.len() == footage.len() {
            shots.sort_by_key(|index| {
                (footage[*index].taken_at.map(|time| time.local(zone)), footage[*index].id)
            });
        } else if shots.len() == footage.len() {
            shots.rotate_left(1);
        }
        shots
    }

    fn title(&self, shape: Shape, turn: usize) -> String {
        let idea = drawable(&self.idea.split_whitespace().collect::<Vec<_>>().join(" "));
        let mut letters = idea.trim().chars();
        let idea: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let key = if self.concept.angle == Angle::YearAgo { "year-ago" } else { shape.key() };
        match self.concept.star() {
            _ if !idea.is_empty() => idea,
            Some(star) => {
                Line::new(format!("{key}-title-named"), turn).with("name", star).said(self.language)
            }
            None => Line::new(format!("{key}-title"), turn).said(self.language),
        }
    }

    /// `left` counts the beats after this one.
    fn aside(shape: Shape, index: usize, left: usize, turn: usize) -> Line {
        let key = shape.key();
        match (shape, left) {
            (_, 0) => Line::new(format!("{key}-ending"), turn),
            (Shape::Countdown, _) => Line::new("countdown-middle", 0).with("rank", left + 1),
            (Shape::WaitForIt, 1) => Line::new("wait-build-up", turn),
            (Shape::Album, _) => Line::new("album-middle", turn + index),
            _ => Line::new(format!("{key}-middle"), index - 1),
        }
    }

    fn beats(&self, shape: Shape, title: &str, turn: usize, zone: &TimeZone) -> Vec<Beat> {
        let (order, mut said, mut beats) = (self.order(shape, zone), vec![title.to_lowercase()], Vec::new());
        for (index, &footage) in order.iter().enumerate() {
            let (item, left) = (&self.concept.footage[footage], order.len() - 1 - index);
            let mut is_new = |words: &String| {
                !said.contains(&words.to_lowercase()) && {
                    said.push(words.to_lowercase());
                    true
                }
            };
            let own = |line: Line| {
                (
                    line.said(self.language),
                    self.second_language.filter(|it| *it != self.language).map(|it| line.said(it)),
                )
            };
            let quoted = quote(item).map(|words| (words, None));
            let dated = item.taken_at.map(|time| own(month_of(time.local(zone).date())));
            let greeting = item
                .cast
                .first()
                .filter(|name| !title.contains(*name))
                .map(|name| own(Line::new("greeting", turn).with("name", name)));
            let aside = (index > 0).then(|| own(Self::aside(shape, index, left, turn)));
            let choices = match shape {
                Shape::ThenAndNow => vec![dated, aside],
                Shape::Album if index == 0 || left == 0 => vec![quoted, aside],
                Shape::Album => vec![quoted, dated, greeting, aside],
                _ if index == 0 => vec![quoted],
                _ => vec![aside],
            };
            // The hook's words share their time with the title.
            let room = self.concept.room(footage).map_or(f64::MAX, |room| room / SLOWEST)
                - if index == 0 { reading_time(title) } else { 0.0 };
            let chosen =
                choices.into_iter().flatten().find(|(words, _)| reading_time(words) <= room && is_new(words));
            let (caption, translation) = chosen.unzip();
            beats.push(Beat { footage, caption, translation: translation.flatten() });
        }
        beats
    }

    fn closing(&self, shape: Shape, turn: usize) -> String {
        let id = match self.concept.occasion {
            Occasion::NewYear => "closing-new-year".into(),
            Occasion::LunarNewYear => "closing-lunar-new-year".into(),
            Occasion::Chuseok => "closing-chuseok".into(),
            Occasion::Birthday => "closing-birthday".into(),
            _ => format!("{}-closing", shape.key()),
        };
        Line::new(id, turn).said(self.language)
    }
}

impl Role for Writer<'_> {
    const NAME: &'static str = "writer";
    type Output = Script;

    async fn perform(&self, studio: &Studio) -> Result<Script, Stop> {
        let mut chance = super::chance(self.seed, self.take);
        let (shape, turn) = (self.shape(&mut chance), chance.random_range(0..60));
        let typed =
            |words: &str, most| Some(shorten(drawable(words).trim(), most)).filter(|words| !words.is_empty());
        let title = self.wording.title.as_deref().and_then(|title| typed(title, Wording::LONGEST_TITLE));
        let title = title.unwrap_or_else(|| shorten(&self.title(shape, turn), Wording::LONGEST_TITLE));
        let mut beats = self.beats(shape, &title, turn, &studio.settings.zone);
        for (beat, words) in beats.iter_mut().zip(&self.wording.captions) {
            let caption = typed(words, Wording::LONGEST_CAPTION);
            beat.translation = beat.translation.take().filter(|_| caption == beat.caption);
            beat.caption = caption;
        }
        let closing = match &self.wording.closing {
            Some(words) => typed(words, Wording::LONGEST_TITLE).unwrap_or_default(),
            None => self.closing(shape, turn),
        };
        // Only words that are also on screen, so that the family has seen all that its yes covers.
        let lines = [&title].into_iter().chain(beats.iter().filter_map(|beat| beat.caption.as_ref()));
        let description = lines.map(String::as_str).collect::<Vec<_>>().join("\n");
        Ok(Script { shape, title, beats, closing, description })
    }

    fn gate(&self, script: &Script) -> anyhow::Result<()> {
        ensure!(!script.title.trim().is_empty(), "it has no title");
        let (mut planned, mut written) =
            (self.concept.shots.clone(), script.beats.iter().map(|beat| beat.footage).collect::<Vec<_>>());
        planned.sort_unstable();
        written.sort_unstable();
        ensure!(planned == written, "its beats are not the concept's shots");
        Ok(())
    }

    fn summary(&self, script: &Script) -> String {
        format!("{:?}: {} / {}", script.shape, script.description.replace('\n', " / "), script.closing)
    }
}

fn month_of(date: Date) -> Line {
    Line::new("month-and-year", 0).with("month", format!("m{}", date.month())).with("year", date.year())
}

/// The first sentence of what the family said about an item, if it would make a caption.
fn quote(item: &Item) -> Option<String> {
    let words = drawable(item.description.as_deref()?.lines().next()?);
    let whole = words.split_whitespace().collect::<Vec<_>>().join(" ");
    let first_sentence = [". ", "! ", "? "]
        .iter()
        .filter_map(|stop| whole.find(stop))
        .min()
        .map(|end| whole[..=end].to_owned());
    [Some(whole), first_sentence]
        .into_iter()
        .flatten()
        .find(|words| (1..=LONGEST_QUOTE).contains(&words.chars().count()) && !words.contains("://"))
}
