use fairshare_explorer::formats::{host_list, time_stamp, tres_list};
use fairshare_explorer::scenario::Tres;

#[test]
fn host_lists_expand_and_compress() {
    let names = host_list::expand("r[1-2]n[08-10],login,gpu[9-10,12]").unwrap();
    let expected = "r1n08 r1n09 r1n10 r2n08 r2n09 r2n10 login gpu9 gpu10 gpu12";
    assert_eq!(names.join(" "), expected);
    assert_eq!(host_list::compress(&names), "r1n[08-10],r2n[08-10],login,gpu[9-10,12]");
    for list in ["n[1-999999999]", "a[1-200]b[1-200]", "n[2-1]", "n[1-3", "n[a]", "n]"] {
        assert!(host_list::expand(list).is_err(), "{list}");
    }
}

#[test]
fn times_are_read_however_they_are_spelled() {
    let moment = 1_799_020_800 + 9 * 86_400 + 14 * 3600 + 5 * 60;
    assert_eq!(time_stamp::format(moment), "2027-01-13T14:05:00");
    for text in [
        "2027-01-13T14:05:00",
        "2027-01-13 14:05",
        "202701131405",
        "20270113T140500",
        "2027/1/13 14:05:00.250",
        "2027-01-13T15:05:00+01:00",
        "2027-01-13T14:05:00Z",
        "13.01.2027 14:05",
        "1/13/27 2:05 PM",
        "13-Jan-2027 14:05:00",
        "January 13, 2027 14:05",
        "Wed Jan 13 14:05:00 UTC 2027",
    ] {
        assert_eq!(time_stamp::parse(text), Ok(moment), "{text}");
    }
    for text in ["01/02/2027 10:00", "2027-02-30T00:00:00", "2027-01-13T24:61:00", "12:00", ""] {
        assert!(time_stamp::parse(text).is_err(), "{text}");
    }
}

#[test]
fn tres_lists_are_printed_as_sacct_prints_them() {
    let list = "billing=12,cpu=12,gres/gpu:h100=1,gres/gpu=1,mem=62.50G,node=1";
    let counts = tres_list::parse(list).unwrap();
    assert!(counts.contains(&(Tres::Mem, 64_000)));
    assert_eq!(tres_list::format(&counts), list);
    assert_eq!(tres_list::format_memory(4000), "4000M");
    assert_eq!(tres_list::format_memory(2_048_000), "2000G");
}
