//! Results reach the disk whole, or not at all.

use std::fs;

use table_io::{Fault, Output};
use tempfile::tempdir;

#[test]
fn nothing_changes_until_the_write_and_nothing_else_is_left() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("out.csv");
    let files = || fs::read_dir(&folder).unwrap().count();
    drop(Output::create(&path, &[]).unwrap());
    assert_eq!(files(), 0);

    fs::write(&path, "old").unwrap();
    let output = Output::create(&path, &[]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    output.write(b"new").unwrap();
    assert_eq!((fs::read(&path).unwrap(), files()), (b"new".to_vec(), 1));
}

#[test]
fn an_input_is_refused_under_any_spelling() {
    let folder = tempdir().unwrap();
    let input = folder.path().join("in.csv");
    fs::write(&input, "1").unwrap();
    fs::create_dir(folder.path().join("sub")).unwrap();
    let error = Output::create(&folder.path().join("sub/../in.csv"), &[&input]).unwrap_err();
    assert!(matches!(error.fault, Fault::OutputIsInput));
}

#[test]
fn an_unwritable_path_is_refused_at_once() {
    let folder = tempdir().unwrap();
    for name in [".", "absent/out.csv", "absent/"] {
        let error = Output::create(&folder.path().join(name), &[]).unwrap_err();
        assert!(matches!(error.fault, Fault::Unwritable(_)), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_new_file_has_normal_permissions_and_an_old_one_keeps_its_own() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempdir().unwrap();
    let [plain, path] = ["plain", "out.csv"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&plain, "").unwrap();
    Output::create(&path, &[]).unwrap().write(b"1").unwrap();
    assert_eq!(mode(&path), mode(&plain));

    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    Output::create(&path, &[]).unwrap().write(b"2").unwrap();
    assert_eq!(mode(&path), 0o640);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_kept() {
    let folder = tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    assert!(Output::create(&link, &[&file]).is_err());
    Output::create(&link, &[]).unwrap().write(b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(&file).unwrap(), b"new");
}
