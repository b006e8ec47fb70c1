- id: immunize
  name: immunize
  description: Fail when a mistake that this project guards against is about to be committed.
  entry: immunize check --frozen --
  language: python
  types: [text]
  require_serial: true
- id: immunize-sync
  name: immunize sync
  description: Fail when the files that immunize emits are out of date.
  entry: immunize sync --check
  language: python
  files: ^\.immunize/
  pass_filenames: false
