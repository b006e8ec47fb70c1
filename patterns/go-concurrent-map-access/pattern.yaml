schema_version: 2
id: go-concurrent-map-access
version: 1
description: A map is written while other goroutines use it, with no lock.
languages: [go]
level: warning
no_semgrep: The guard follows calls back to the go statement, and works out which lock is held.
match:
  rules:
    - {language: [go], kind: "fatal error|panic|error|output", message: concurrent map (writes|read and map write|iteration and map write), literals: [concurrent map]}
    - {language: [go], kind: DATA RACE, frame: 'runtime\.map|runtime/maps\.|:reflect\.map', literals: [DATA RACE]}
guard:
  detector: ast-grep
  needs: ["map["]
  screen: ['\tgo ', ' go func', '\.Go\(', AfterFunc, ResponseWriter, 'gin\.Context', 'echo\.Context', 'fiber\.Ctx', Mutex]
  utils:
    write:
      any:
        - {kind: index_expression, assigned: true, fields: {operand: {as: MAP, typed: '^map\['}}}
        - {kind: call_expression, fields: {function: {regex: ^delete$}}, arguments: {0: {as: MAP}}}
  rules:
    - at: &writes ['\](?= ?[-+|*&^]?=[^=])', '\](?=\+\+|--)', '\](?=, [\w.\[\]]+ = )', 'delete\(']
      match: {matches: write, lock: none, where: {MAP: {shared: true}}}
      message: "Other goroutines may use `$MAP` during this write. Hold one `sync.Mutex` around every access, or send the results over a channel."
    - at: *writes
      needs: [RLock]
      match:
        matches: write
        lock: read
        where: {MAP: {any: [{kind: selector_expression}, {declaration: {not: {function: {}}}}, {shared: true}]}}
        not: {earlier: {kind: call_expression, regex: '\.Lock\(\)$'}}
      message: "`$MAP` is written under a read lock, which many goroutines may hold at once. Use `Lock`."
    - at: *writes
      needs: [Mutex]
      match:
        matches: write
        function: {kind: method_declaration, fields: {name: {regex: '^[A-Z]', not: {regex: 'Locked$|^Unmarshal|^Init'}}, receiver: {has: {fields: {name: {as: SELF}}}}}}
        where: {MAP: {fields: {operand: {as: SELF}}}}
        not:
          earlier: {any: [{kind: call_expression, regex: '(?i)lock'}, {kind: selector_expression, as: MAP, assigned: true}]}
        in_file: {kind: selector_expression, as: MAP, lock: [write, read]}
      message: "Other methods lock before they use `$MAP`, but this write does not. Take the same lock."
    - at: ['\w(?=\[)', 'range [\w.]+']
      needs: [[Lock(), "go "], [Lock(), ResponseWriter]]
      match:
        kind: [identifier, selector_expression]
        inside: {any: [{kind: index_expression, assigned: false}, {kind: range_clause}]}
        typed: '^map\['
        as: MAP
        lock: none
        shared: true
        in_file: {matches: write, lock: write}
      message: "`$MAP` is written under a lock, but read here without it. Readers need the lock too."
    - at: ['\w(?=\[)', 'range [\w.]+']
      needs: ["go func"]
      match:
        kind: identifier
        inside: {any: [{kind: index_expression, assigned: false}, {kind: range_clause}]}
        as: MAP
        all:
          - {typed: '^map\[', lock: none, shared: true}
          - inside:
              kind: go_statement
              stopBy: end
              precedes:
                stopBy: &waits {regex: 'Wait\(|<-|ock\(|^go '}
                not: *waits
                has: {stopBy: function, matches: write}
      message: "This goroutine reads `$MAP` while its starter goes on writing to it. Hold one `sync.Mutex` around every access."
proof: {toolchain: go, env: {GOMAXPROCS: "4"}}
