const VALUES: [u32; 13] = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];

pub fn to_roman(mut number: u32) -> String {
    assert!(number > 0, "no such numeral");
    let mut numeral = String::new();
    for (value, sign) in VALUES.iter().zip("M CM D CD C XC L XL X IX V IV I".split(' ')) {
        numeral += &sign.repeat((number / value) as usize);
        number %= value;
    }
    numeral
}
