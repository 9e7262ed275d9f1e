//! Storing, observing and ranking, on small and large libraries. See `docs/measurements.md`.
#![allow(clippy::unwrap_used)]

mod support;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use kinreel::App;
use knowledge::Embedding;
use knowledge::search::Scope;
use store::{Clock, Home};

use self::support::{ffmpeg, is_wanted, kinreel, measure, real};

const BACKLOG: usize = 300;

/// Distinct 12-megapixel JPEGs of about 3 MB.
fn make_backlog(folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    std::fs::copy(real("phone/live_photo/train.jpg"), folder.join(".original")).unwrap();
    measure(&mut ffmpeg(folder, "-i .original -vf noise=alls=6 -q:v 2 .one.jpg"));
    let photo = std::fs::read(folder.join(".one.jpg")).unwrap();
    for index in 0..BACKLOG {
        std::fs::write(folder.join(format!("{index}.jpg")), [&photo[..], &index.to_be_bytes()].concat())
            .unwrap();
    }
}

/// Copies of the first item's rows, each with an embedding of its own.
async fn grow(app: &App, items: i64) {
    const ROWS: &str = "
        WITH RECURSIVE count(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM count WHERE n < ?)
        INSERT INTO items (hash, name, facts, measures, taken_at, added_at, likeness, group_id, observed)
        SELECT hex(randomblob(32)), 'IMG_' || n || '.jpg', facts, measures, date('2005-01-01', '+' || (n % 8000) || ' days'),
               0, random(), -n, 1 FROM count, items WHERE id = 1;
        INSERT INTO observations (item_id, model, seen, species, document, people, strength, meaning, likeness)
        SELECT id, 'synthetic', '{\"topic\":{\"pet\":\"cat\"},\"people\":false,\"moments\":[]}', 'cat', 0, 0, 0.1,
               randomblob(768), randomblob(768) FROM items WHERE group_id < 0";
    let mut tx = app.studio.store.db.write().await.unwrap();
    sqlx::query(ROWS).bind(items).execute(tx.conn()).await.unwrap();
    tx.commit().await.unwrap();
}

async fn at_size(items: i64, backlog: &Path) {
    let home = tempfile::tempdir().unwrap();
    let import = |path: &Path| measure(kinreel(home.path()).args(["import", "--no-observe"]).arg(path));
    import(&real("pets/photos/db-cat_00.jpg"));
    let app = App::open(Home::at(home.path()).unwrap(), Clock::default(), 0).await.unwrap();
    grow(&app, items).await;

    let (library, meaning) = (&app.studio.library, Embedding::new(&[1.0, -0.5, 0.25].repeat(256)));
    let (query, mut times) = (library.understand("a cat asleep").await.unwrap(), Vec::new());
    for _ in 0..11 {
        let started = Instant::now();
        assert!(
            library.rank(&query, Some(meaning.clone()), Scope::Usable).await.unwrap().len() as i64 >= items
        );
        times.push(started.elapsed());
    }
    times[1..].sort();
    println!(
        "{items} items: first ranking {:.2?}; warm median {:.1?}, worst {:.1?}",
        times[0], times[5], times[10]
    );
    let stored = import(backlog);
    println!(
        "  storing {BACKLOG} JPEGs: {:.0} a second, {} MiB",
        BACKLOG as f64 / stored.seconds,
        stored.mebibytes
    );
}

/// Ours is the whole command. PyTorch is timed on the model alone, already loaded.
fn observing() {
    let (home, photos) = (tempfile::tempdir().unwrap(), real("pets/photos"));
    let count = std::fs::read_dir(&photos).unwrap().count() as f64;
    measure(kinreel(home.path()).args(["import", "--no-observe"]).arg(&photos));
    let ours = measure(kinreel(home.path()).arg("import").arg(&photos));
    println!("observing: {:.3} s a photo, loading included, {} MiB", ours.seconds / count, ours.mebibytes);
    let Some(python) = std::env::var_os("KINREEL_BENCH_PYTHON") else {
        return println!("  set KINREEL_BENCH_PYTHON to compare with PyTorch");
    };
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/pytorch_siglip.py");
    assert!(Command::new(python).arg(script).arg(&photos).status().unwrap().success());
}

#[tokio::main]
async fn main() {
    if is_wanted("observing") {
        observing();
    }
    if is_wanted("scale") {
        let backlog = tempfile::tempdir().unwrap();
        make_backlog(backlog.path());
        for items in [16_000, 160_000] {
            at_size(items, backlog.path()).await;
        }
    }
}
