rules:
  - id: sqlalchemy-raw-sql-string
    languages: [python]
    severity: ERROR
    message: SQLAlchemy 2 does not run a plain string. Wrap it in sqlalchemy.text(...).
    mode: taint
    pattern-sources:
      - pattern: sqlalchemy.create_engine(...)
      - pattern: sqlalchemy.ext.asyncio.create_async_engine(...)
      - pattern: sqlalchemy.orm.Session(...)
      - pattern: sqlalchemy.orm.sessionmaker(...)
      - pattern: sqlalchemy.select(...)
      - pattern: alembic.op.get_bind()
      - pattern: db.session
      - patterns:
          - pattern-either:
              - pattern: |
                  def $F(..., $P: sqlalchemy.orm.Session, ...):
                    ...
              - pattern: |
                  def $F(..., $P: sqlalchemy.ext.asyncio.AsyncSession, ...):
                    ...
          - focus-metavariable: $P
    pattern-sanitizers:
      - pattern: $X.raw_connection()
      - pattern: $X.cursor(...)
    pattern-sinks:
      - patterns:
          - pattern-either:
              - pattern: $TARGET.execute("...", ...)
              - pattern: $TARGET.execute(f"...", ...)
              - pattern: $TARGET.scalar("...", ...)
              - pattern: $TARGET.where("...")
              - pattern: $TARGET.filter("...")
          - focus-metavariable: $TARGET
