rules:
  - id: openai-v0-api
    languages: [python]
    severity: ERROR
    message: "openai 1.0 removed this. Call a client, as in OpenAI().chat.completions.create(...), read the response by attribute, and take exceptions from openai itself."
    patterns:
      - pattern-either:
          - pattern: "openai.ChatCompletion.$METHOD(...)"
          - pattern: "openai.Completion.$METHOD(...)"
          - pattern: "openai.Embedding.$METHOD(...)"
          - pattern: "openai.Moderation.$METHOD(...)"
          - pattern: "openai.Edit.$METHOD(...)"
          - pattern: "openai.Image.$METHOD(...)"
          - pattern: "openai.Audio.$METHOD(...)"
          - pattern: "openai.File.$METHOD(...)"
          - pattern: "openai.Model.$METHOD(...)"
          - pattern: "openai.Engine.$METHOD(...)"
          - pattern: "openai.FineTune.$METHOD(...)"
          - pattern: "openai.FineTuningJob.$METHOD(...)"
          - pattern: "openai.Deployment.$METHOD(...)"
          - pattern: "openai.error.$NAME"
          - pattern: "openai.InvalidRequestError"
          - pattern: "import openai.error"
          - pattern: "import openai.embeddings_utils"
          - pattern: "import openai.openai_object"
          - pattern: "openai.api_base = $URL"
          - pattern: |
              $R = $CLIENT.chat.completions.create(...)
              ...
              $R["choices"]
          - pattern: "$CLIENT.chat.completions.create(..., engine=$E, ...)"
      - pattern-not-inside: |
          try:
            ...
          except ImportError:
            ...
      - pattern-not-inside: |
          try:
            ...
          except AttributeError:
            ...
      - pattern-not-inside: |
          if <... hasattr(...) ...>:
            ...
      - pattern-not-inside: |
          if <... sys.version_info ...>:
            ...
