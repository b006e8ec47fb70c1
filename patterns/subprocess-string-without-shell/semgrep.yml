rules:
  - id: subprocess-string-without-shell
    languages: [python]
    severity: ERROR
    message: With no shell, this string is taken for the name of one program. Pass a list.
    options:
      symbolic_propagation: true
    patterns:
      - pattern-either:
          - pattern: subprocess.$RUN("=~/^[\w.+-]+ +\S/", ...)
          - pattern: subprocess.$RUN(["=~/^[\w.+-]+ +\S/", ...], ...)
          - patterns:
              - pattern-either:
                  - pattern: subprocess.$RUN($LINE, ...)
                  - pattern: |
                      $COMMAND = $LINE
                      ...
                      <... subprocess.$RUN($COMMAND, ...) ...>
              - metavariable-regex: {metavariable: $LINE, regex: '^f.[\w.+-]+ +\S.*["'']$'}
      - metavariable-regex: {metavariable: $RUN, regex: ^(run|call|check_call|check_output|Popen)$}
      - pattern-not-regex: shell=(?!False)
