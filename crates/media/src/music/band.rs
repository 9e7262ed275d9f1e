//! Who plays in each mood, and in what manner.

use crate::timeline::Mood;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Player {
    Lead,
    Chords,
    Bass,
    Drums,
}

impl Player {
    pub fn channel(self) -> i32 {
        if self == Self::Drums { 9 } else { self as i32 }
    }
}

/// By General MIDI program number.
#[derive(Clone, Copy)]
pub(super) enum Instrument {
    Piano = 0,
    Celesta = 8,
    Glockenspiel = 9,
    Marimba = 12,
    Guitar = 24,
    UprightBass = 32,
    Pizzicato = 45,
    Harp = 46,
}

#[derive(Clone, Copy)]
pub(super) enum Accompaniment {
    /// Short chords between the bass notes.
    Offbeats,
    Strum,
    Arpeggio,
}

pub(super) struct Band {
    pub lead: Instrument,
    /// The key of the lead's lowest tonic, in C.
    pub lead_octave: i32,
    pub chords: Instrument,
    pub bass: Instrument,
    pub accompaniment: Accompaniment,
    /// Where the tune's notes fall in a bar, in half beats. Each piece picks two.
    pub rhythms: &'static [&'static [u8]],
    pub drums: bool,
    pub reverb: i32,
}

const LIVELY: &[&[u8]] = &[
    &[0, 2, 3, 4, 6],
    &[0, 1, 2, 4, 6],
    &[0, 3, 4, 6, 7],
    &[0, 2, 4, 5, 6],
    &[0, 1, 3, 4, 6],
    &[0, 2, 3, 6],
];
const CALM: &[&[u8]] = &[&[0, 2, 4], &[0, 3, 4], &[0, 4, 6], &[0, 2, 4, 6], &[0, 3, 4, 6]];

impl Band {
    pub fn for_mood(mood: Mood) -> Self {
        use Accompaniment::{Arpeggio, Offbeats, Strum};
        use Instrument::{Celesta, Glockenspiel, Guitar, Harp, Marimba, Piano, Pizzicato, UprightBass};
        let (lead, lead_octave, chords, bass, accompaniment) = match mood {
            Mood::Playful => (Marimba, 72, Pizzicato, UprightBass, Offbeats),
            Mood::Sunny => (Glockenspiel, 72, Guitar, UprightBass, Strum),
            Mood::Tender => (Piano, 72, Piano, UprightBass, Arpeggio),
            Mood::Dreamy => (Celesta, 72, Harp, UprightBass, Arpeggio),
        };
        let lively = matches!(mood, Mood::Playful | Mood::Sunny);
        let (rhythms, reverb) = if lively { (LIVELY, 45) } else { (CALM, 85) };
        Self { lead, lead_octave, chords, bass, accompaniment, rhythms, drums: lively, reverb }
    }
}
