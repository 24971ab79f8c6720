//! Models that a released version saved, beside what that version made of them.

use std::fs;

use nofluke::Model;
use serde_json::Value;

use crate::{Desk, root};

/// Whether `new` is `old`, but for any keys that were added since.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn each_version_1_model_gives_the_same_json_as_it_stands_and_once_saved_again() {
    let files = fs::read_dir(root().join("fixtures/models/v1")).unwrap();
    let mut models: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    models.retain(|path| path.extension().unwrap() == "nofluke");
    assert_eq!(models.len(), 13);
    for path in models {
        let desk = Desk::new();
        desk.write("old", fs::read(&path).unwrap());
        Model::open(&path).unwrap().save(desk.path("new")).unwrap();
        let has_rows = fs::copy(path.with_extension("csv"), desk.path("rows.csv")).is_ok();
        let expected = fs::read(path.with_extension("json")).unwrap();
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        for model in ["old", "new"] {
            let line = match has_rows {
                true => format!("apply {model} rows.csv"),
                false => format!("concepts --theory {model}"),
            };
            assert!(holds(&desk.json(&line), &expected), "{line}, from {}", path.display());
        }
    }
}
