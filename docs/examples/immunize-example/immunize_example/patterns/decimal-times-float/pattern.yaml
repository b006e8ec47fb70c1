schema_version: 2
id: decimal-times-float
version: 1
description: A Decimal is multiplied by a float.
languages: [python]
level: error
match:
  rules:
    - kind: TypeError
      message: "for \\*: 'decimal.Decimal' and 'float'"
      literals: [decimal.Decimal]
guard:
  rules:
    - match:
        pattern: $AMOUNT * $RATE
        where:
          AMOUNT: {resolves: decimal.Decimal()}
          RATE: {kind: float}
      needs: [Decimal]
      message: Write `Decimal("$RATE")`, since a Decimal does not mix with a float.
proof:
  toolchain: python
