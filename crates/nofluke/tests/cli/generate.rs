use crate::Desk;

#[test]
fn it_writes_the_librarys_series_in_long_form() {
    let text = Desk::new().stdout("generate --kind momentum --points 3 --count 2 --seed 4");
    let second = walk_gen::Process::MOMENTUM.series(3, &mut walk_gen::stream(4, 1));
    assert!(text.starts_with("series,point,value\n1,0,100\n"));
    assert!(text.ends_with(&format!("2,0,100\n2,1,{}\n2,2,{}\n", second[1], second[2])));
}

#[test]
fn an_absurd_size_is_refused_and_no_points_is_bad_usage() {
    Desk::new().refuses("generate --points 9999999999 --count 9999999999", "limit");
    assert_eq!(Desk::new().run("generate --points 0").status.code(), Some(2));
}
