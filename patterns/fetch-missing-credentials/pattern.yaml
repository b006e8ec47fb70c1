schema_version: 2
id: fetch-missing-credentials
version: 1
description: A request's credentials mode and the server's CORS headers disagree.
languages: [javascript, typescript]
level: warning
cure_outside_code: true
match:
  rules:
    - text: "credentials mode (of the request )?is \\W{1,6}include|when the credentials flag is true"
      message: 'CORS|Access-Control-Allow|^$|[Ee]xpect'
      literals: [credentials mode, credentials flag]
    - text: 'Access to \w+ at .+ has been blocked by CORS policy: .*credentials mode'
      literals: [credentials mode]
    - message: "Credential is not supported if the CORS header|expected .true. in CORS header .Access-Control-Allow-Credentials"
      literals: [CORS header]
    - message: 'Cannot use wildcard in Access-Control-Allow-Origin when credentials|Access-Control-Allow-Credentials is not .?.true'
      literals: [Access-Control-Allow-]
guard:
  detector: ast-grep
  needs: [credentials, Credentials]
  utils:
    wildcard:
      any:
        - string: '^\*$'
        - value: {kind: array, has: {string: '^\*$'}}
    any-origin:
      any:
        - arguments: {origin: {matches: wildcard}}
        - calls: [cors, hono/cors.cors]
          arguments: {"0": {value: {kind: object, not: {has: {any: [{kind: spread_element}, {regex: '^\W?origin\b'}]}}}}}
    allows-credentials:
      any:
        - kind: call_expression
          arguments: {"0": {string: '(?i)^access-control-allow-credentials$'}, "1": {regex: '^\W?true\W?$'}}
        - kind: pair
          regex: '(?i)^\Waccess-control-allow-credentials\W:\s*\W?true'
  rules:
    - match:
        kind: [call_expression, new_expression]
        regex: '[cC]ors'
        any:
          - called: [cors, enableCors]
          - calls: [cors, "@koa/cors"]
          - {called: register, arguments: {"0": {regex: '(?i)^\w*cors$'}}}
        arguments: {credentials: {regex: ^true$}}
        matches: any-origin
      message: &name-origin >-
        Browsers refuse credentials when the allowed origin is `*`, which is also the default of
        `cors`. List the origins that may send them.
    - match:
        kind: object
        regex: credentials
        all:
          - has: {kind: pair, regex: '^origin\s*:', fields: {value: {matches: wildcard}}}
          - has: {kind: pair, regex: '^credentials\s*:\s*true$'}
        inside: {kind: pair, regex: '^cors\b'}
      message: *name-origin
    - screen: (?i)access-control-allow-origin
      match:
        kind: call_expression
        arguments: {"0": {string: '(?i)^access-control-allow-origin$'}, "1": {matches: wildcard}}
        inside: {kind: expression_statement, inside: {has: {kind: expression_statement, has: {matches: allows-credentials}}}}
      message: &echo-origin >-
        Browsers refuse credentials when Access-Control-Allow-Origin is `*`. Send the request's
        origin if it is on your list, with `Vary: Origin`.
    - screen: (?i)access-control-allow-origin
      match:
        kind: pair
        regex: '(?i)^\Waccess-control-allow-origin\W:\s*\W\*\W$'
        inside: {has: {matches: allows-credentials}}
      message: *echo-origin
    - needs: fetch
      match:
        kind: call_expression
        calls: fetch
        any:
          - arguments: {withCredentials: {regex: ^true$}}
          - arguments: {credentials: {regex: ^true$}}
          - arguments: {headers: {has: {kind: pair, regex: '^\W?(withC|c)redentials\W?:\s*(true|\Winclude)'}}}
        not: {arguments: {credentials: {string: ^include$}}}
      message: >-
        `fetch` sends cookies to another origin only with the option `credentials: "include"`.
    - needs: axios
      match:
        kind: call_expression
        calls: [axios, axios.*]
        arguments: {credentials: {string: ^include$}}
        not: {arguments: {withCredentials: {}}}
      message: "axios ignores `credentials`. Its option is `withCredentials: true`."
proof:
  toolchain: node
  requires: [express, "program:chromium"]
  run: [node, browse.mjs, "{file}"]
  timeout: 90
