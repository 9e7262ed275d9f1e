//! Everything laid over a cut's picture: the title, the caption and a sticker.

use std::f64::consts::TAU;
use std::ops::Range;

use super::artwork;
use super::camera::Camera;
use super::lettering::{self, Obstacles, Page, Role, SAFE};
use super::overlay::Overlay;
use crate::frame::Frame;
use crate::timeline::{Artwork, Cut, FPS, Look, Sticker};
use crate::{Region, Result, reading_time};

const FADE_FRAMES: f64 = 5.0;
const SHORTEST_TITLE: f64 = 3.0;

struct Layer {
    overlay: Overlay,
    centre: (f64, f64),
    frames: Range<u32>,
    /// Words are there from a cut's first frame, so that none of their time is lost; ornaments ease in.
    floats: bool,
}

#[derive(Default)]
pub(super) struct Dressing {
    layers: Vec<Layer>,
    obstacles: Obstacles,
}

impl Dressing {
    pub fn for_cut(
        cut: &Cut,
        camera: &Camera,
        first_frame: &Frame,
        frames: u32,
        look: Look,
        title: Option<&str>,
        artwork: Option<&Artwork>,
    ) -> Result<Self> {
        let mut dressing = Self::default();
        let sightings: Vec<Region> =
            (0..=4).filter_map(|step| camera.subject_on_canvas(frames * step / 4)).collect();
        for subject in &sightings {
            dressing.obstacles.add_subject(*subject, 1.0 / sightings.len() as f64);
        }
        if sightings.is_empty() {
            dressing.obstacles.add_detail(first_frame);
        }

        if let Some(title) = title {
            let shown = (reading_time(title).max(SHORTEST_TITLE) * f64::from(FPS)) as u32;
            // A title that left just before the cut did would look like a mistake.
            let shown = if shown + FPS > frames { frames } else { shown };
            let emblem = artwork.map(artwork::emblem).transpose()?;
            dressing.add_text(Role::Title, lettering::pages(look, Role::Title, title, None)?, emblem, shown);
        }
        let caption = cut.caption.as_deref().unwrap_or_default();
        let pages = lettering::pages(look, Role::Caption, caption, cut.translation.as_deref())?;
        dressing.add_text(Role::Caption, pages, None, frames);
        if let Some(sticker) = cut.sticker {
            dressing.add_sticker(sticker, sightings.get(sightings.len() / 2).copied(), frames)?;
        }
        Ok(dressing)
    }

    pub fn for_card(words: &str, look: Look, frames: u32) -> Result<Self> {
        let mut dressing = Self::default();
        dressing.add_pages(
            lettering::pages(look, Role::Title, words, None)?,
            (0.5, artwork::CARD_TEXT_LEVEL),
            frames,
        );
        Ok(dressing)
    }

    fn add_text(&mut self, role: Role, pages: Vec<Page>, emblem: Option<Overlay>, frames: u32) {
        let extent = |overlay: &Overlay| overlay.region_at((0.5, 0.5));
        let Some(text) = pages.iter().map(|page| extent(&page.overlay)).reduce(Region::union) else { return };
        let crown = emblem.as_ref().map_or(0.0, |emblem| extent(emblem).height + 0.006);
        let block = Region { height: text.height + crown, ..text };
        let Some(place) = self.obstacles.clearest(lettering::slots(role, block)) else { return };
        self.obstacles.add(place, 1000.0);
        if let Some(overlay) = emblem {
            let centre = (0.5, place.y + extent(&overlay).height / 2.0);
            self.layers.push(Layer { overlay, centre, frames: 0..frames, floats: false });
        }
        self.add_pages(pages, (0.5, place.bottom() - text.height / 2.0), frames);
    }

    fn add_pages(&mut self, pages: Vec<Page>, centre: (f64, f64), frames: u32) {
        let (mut elapsed, frame_at) = (0.0, |share: f64| (share * f64::from(frames)).round() as u32);
        for Page { overlay, share } in pages {
            self.layers.push(Layer {
                overlay,
                centre,
                frames: frame_at(elapsed)..frame_at(elapsed + share),
                floats: false,
            });
            elapsed += share;
        }
    }

    /// At a corner of the subject. A sticker that would cover a face or words is left out.
    fn add_sticker(&mut self, sticker: Sticker, subject: Option<Region>, frames: u32) -> Result<()> {
        let overlay = artwork::sticker(sticker)?;
        let (subject, size) = (subject.unwrap_or(SAFE), overlay.region_at((0.5, 0.5)));
        let across = [subject.right() + size.width * 0.3, subject.x - size.width * 0.3];
        let down = [subject.y - size.height * 0.3, subject.centre().1, subject.bottom()];
        let corners =
            down.into_iter().flat_map(|y| across.map(|x| overlay.region_at((x, y)).kept_inside(SAFE)));
        if let Some(place) =
            self.obstacles.clearest(corners).filter(|place| self.obstacles.cost(*place) < 1.2)
        {
            self.layers.push(Layer {
                overlay,
                centre: place.centre(),
                frames: frames / 8..frames,
                floats: true,
            });
        }
        Ok(())
    }

    pub fn draw(&self, frame: u32, canvas: &mut Frame) {
        for layer in self.layers.iter().filter(|layer| layer.frames.contains(&frame)) {
            let ((x, y), age) = (layer.centre, f64::from(frame - layer.frames.start));
            if layer.floats {
                let bob = 0.006 * (age / f64::from(FPS) * TAU / 1.6).sin();
                layer.overlay.draw(canvas, (x, y + bob), (age / FADE_FRAMES).min(1.0));
            } else {
                layer.overlay.draw(canvas, (x, y), 1.0);
            }
        }
    }
}
