//! `docs/schema/` is generated from the types. `INSTA_UPDATE=always` rewrites it.

use std::path::Path;
use std::{env, fs};

use results::*;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

/// JSON has no infinity or NaN, so any real number may be written as null.
fn allow_null(schema: &mut Schema) {
    if schema.get("type").is_some_and(|kind| kind == "number") {
        schema.insert("type".into(), ["number", "null"].as_slice().into());
    }
}

fn check<T: JsonSchema>(name: &str, command: &str) {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let settings = settings.with_transform(RecursiveTransform(allow_null));
    let mut schema = settings.into_generator().into_root_schema_for::<Outcome<T>>();
    schema.insert("title".into(), format!("nofluke {command} --json").into());
    schema.remove("description");
    let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/schema/{name}.json"));
    if env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, &text).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == text, "docs/schema/{name}.json is out of date");
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    check::<forecast::Forecasts>("forecast", "forecast");
    check::<paper::Runs>("paper", "forecast --method paper");
    check::<stop::StopRule>("stop", "stop");
    check::<equation::Fitted>("equation", "equation");
    check::<experiment::Experiment>("experiment", "experiment run");
    check::<experiment::Incline>("incline", "experiment incline");
    check::<experiment::Line>("line", "experiment line");
    check::<concepts::Concepts>("concepts", "concepts");
    check::<Applied>("apply", "apply");
}
