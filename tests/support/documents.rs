//! Receipts, letters, flyers and screenshots, some of which picture a pet.

use cosmic_text::{Attrs, Buffer, Color, Family, FontSystem, Metrics, Shaping, SwashCache, fontdb};
use image::imageops::{self, FilterType};
use image::{Rgb, RgbImage};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

const WORDS: &str = "the vet visit total paid reward call please dinner today message like share comment invoice date amount food 12.50 3.99";
/// Width, height, heading, and the share of the height that a pet's picture takes.
const KINDS: [(u32, u32, &str, f32); 6] = [
    (280, 700, "CORNER SHOP RECEIPT", 0.0),
    (500, 700, "Veterinary Clinic: Invoice", 0.0),
    (360, 760, "9:41  Messages", 0.0),
    (500, 700, "LOST PET", 0.5),
    (360, 760, "9:41  Feed", 0.48),
    (800, 450, "Pet shop | Home | Cart", 0.55),
];

pub fn document(index: usize, pet: &RgbImage) -> RgbImage {
    let ((width, height, heading, share), mut chance) =
        (KINDS[index % KINDS.len()], Xoshiro256PlusPlus::seed_from_u64(index as u64));
    let (paper, ink) = if index % 5 == 4 { (25, 240) } else { (chance.random_range(235..=255), 20) };
    let mut page = RgbImage::from_pixel(width, height, Rgb([paper; 3]));
    let pet_height = (height as f32 * share) as u32;
    if pet_height > 0 {
        let pet = imageops::resize(
            pet,
            (pet_height * pet.width() / pet.height()).min(width),
            pet_height,
            FilterType::Nearest,
        );
        imageops::overlay(&mut page, &pet, i64::from(width - pet.width()) / 2, 70);
    }
    let words: Vec<&str> = WORDS.split(' ').collect();
    let lines = (0..30).map(|_| {
        (0..chance.random_range(2..width / 45))
            .map(|_| *words.choose(&mut chance).unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    });
    write(&mut page, heading, if heading == "LOST PET" { 52.0 } else { 22.0 }, 8, ink);
    write(&mut page, &lines.collect::<Vec<_>>().join("\n"), 15.0, 80 + pet_height, ink);
    page
}

fn write(page: &mut RgbImage, text: &str, size: f32, top: u32, ink: u8) {
    let mut faces = fontdb::Database::new();
    faces.load_font_data(include_bytes!("../../assets/fonts/NotoSans-Bold.ttf").to_vec());
    let (mut fonts, mut buffer) = (
        FontSystem::new_with_locale_and_db("en".into(), faces),
        Buffer::new_empty(Metrics::relative(size, 1.5)),
    );
    buffer.set_text(
        text,
        &Attrs::new().family(Family::Name("Noto Sans")).weight(fontdb::Weight::BOLD),
        Shaping::Advanced,
        None,
    );
    buffer.draw(&mut fonts, &mut SwashCache::new(), Color::rgb(ink, ink, ink), |x, y, _, _, colour| {
        if let Some(pixel) =
            page.get_pixel_mut_checked((x + 20) as u32, (y + top as i32) as u32).filter(|_| colour.a() > 110)
        {
            *pixel = Rgb([ink; 3]);
        }
    });
}
