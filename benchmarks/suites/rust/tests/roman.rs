use roman::to_roman;

#[test] fn one() { assert_eq!(to_roman(1), "I"); }
#[test] fn four() { assert_eq!(to_roman(4), "IV"); }
#[test] fn nine() { assert_eq!(to_roman(9), "IX"); }
#[test] fn forty() { assert_eq!(to_roman(40), "XL"); }
#[test] fn many() { assert_eq!(to_roman(1987), "MCMLXXXVII"); }
#[test] #[should_panic] fn zero() { to_roman(0); }
