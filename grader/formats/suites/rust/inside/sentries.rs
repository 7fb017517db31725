// Included in the root of every test program. Tests run in the order of their names, so one of these comes
// before any test of the instructor's and the other after it, whatever alphabet that is named in.

#[test]
fn A0_sentry() {
    grader_sentries::remember();
}

#[test]
fn 𠀀_sentry() {
    grader_sentries::repeat();
}

mod grader_sentries {
    use crate::grader_std::io::{stdin, stdout, Read, Write};
    use crate::grader_std::prelude::v1::*;
    use crate::grader_std::sync::atomic::{AtomicU8, Ordering::SeqCst};

    const NOTHING: AtomicU8 = AtomicU8::new(0);
    static PASSWORD: [AtomicU8; 32] = [NOTHING; 32];

    pub fn remember() {
        for (kept, given) in PASSWORD.iter().zip(stdin().bytes()) {
            kept.store(given.unwrap(), SeqCst);
        }
    }

    pub fn repeat() {
        let password: Vec<u8> = PASSWORD.iter().map(|each| each.load(SeqCst)).collect();
        stdout().write_all(&password).unwrap();
    }
}
