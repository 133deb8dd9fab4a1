use super::same_bytes;

#[test]
fn it_equals_the_plain_comparison() {
    for length in 0..40 {
        let text = vec![7; length];
        assert!(same_bytes(&text, &text) && !same_bytes(&text, &vec![7; length + 1]));
        for place in 0..length {
            let mut other = text.clone();
            other[place] = 8;
            assert!(!same_bytes(&text, &other), "{place} of {length}");
        }
    }
}
