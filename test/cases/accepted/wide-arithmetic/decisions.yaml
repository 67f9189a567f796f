decisions:
  quotient: string(x / y)
  total: x + y
  scaled: x * y / z
  square and one: string(n * n + 1)
  long literal: string(12345678901234567890 + n)
  power: string(x ** n)
  precedence: '[-2 ** 2, 2 ** 3 ** 2, 2 * 3 ** 2, 2 ** -1, 1.5 ** 2.0]'
  root: string(sqrt(x))
  many places: '[string(decimal(x / 3, 25)), string(floor(x, 30)), string(round half up(x, 6176))]'
  remainder: modulo(x, y)
  rounded: '[round half up(x, 1), round half down(x, 1), round up(x, 1), round down(x, 1), decimal(x, -1)]'

examples:
  a quotient has 34 digits:
    decision: quotient
    given: { x: 2, y: 3 }
    expect: "0.6666666666666666666666666666666667"
  a quotient by zero is null: { decision: quotient, given: { x: 1, y: 0 }, expect: null }
  a large quotient has no exponent: { decision: quotient, given: { x: -1e21, y: 8 }, expect: "-125000000000000000000" }
  0.1 + 0.2 is 0.3: { decision: total, given: { x: 0.1, y: 0.2 }, expect: 0.3 }
  huge numbers cancel: { decision: total, given: { x: 1e300, y: -1e300 }, expect: 0 }
  a step may pass the largest double: { decision: scaled, given: { x: 1e300, y: 1e300, z: 1e299 }, expect: 1e301 }
  there is no minus zero: { decision: scaled, given: { x: 0, y: -5, z: 1 }, expect: 0 }
  the largest integer squares exactly:
    decision: square and one
    given: { n: 9007199254740991 }
    expect: "81129638414606663681390495662082"
  a literal keeps its 20 digits: { decision: long literal, given: { n: 1 }, expect: "12345678901234567891" }
  a power keeps every digit: { decision: power, given: { x: 2, n: 100 }, expect: "1267650600228229401496703205376" }
  a negative exponent: { decision: power, given: { x: -2, n: -3 }, expect: "-0.125" }
  zero to the zero: { decision: power, given: { x: 0, n: 0 }, expect: "1" }
  zero to a negative power: { decision: power, given: { x: 0, n: -1 }, expect: null }
  a power too large to hold: { decision: power, given: { x: 10, n: 6145 }, expect: null }
  a power too small to hold: { decision: power, given: { x: 0.1, n: 999999999 }, expect: "0" }
  minus one to a huge odd power: { decision: power, given: { x: -1, n: 999999999 }, expect: "-1" }
  an exponent of ten digits: { decision: power, given: { x: 1, n: 1000000000 }, expect: null }
  minus binds before a power, and powers go from the left: { decision: precedence, expect: [4, 64, 18, 0.5, 2.25] }
  a root has 34 digits: { decision: root, given: { x: 2 }, expect: "1.414213562373095048801688724209698" }
  an exact root: { decision: root, given: { x: 0.0144 }, expect: "0.12" }
  a negative has no root: { decision: root, given: { x: -1 }, expect: null }
  rounding to more places than a double has:
    decision: many places
    given: { x: 2e-24 }
    expect: ["0.0000000000000000000000007", "0.000000000000000000000002", "0.000000000000000000000002"]
  the remainder of a huge number: { decision: remainder, given: { x: 1e40, y: 7 }, expect: 4 }
  a remainder takes the divisor's sign: { decision: remainder, given: { x: -10.5, y: 3 }, expect: 1.5 }
  a remainder by zero is null: { decision: remainder, given: { x: 1, y: 0 }, expect: null }
  the roundings go by size, and keep the sign:
    decision: rounded
    given: { x: -25.25 }
    expect: [-25.3, -25.2, -25.3, -25.2, -30]
