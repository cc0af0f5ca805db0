- id: wildfilter-lint
  name: wildfilter lint
  description: Find mistakes in URL filters. With `args` of `--fix`, fix those that change no verdict.
  entry: wildfilter lint
  language: python
  # The files whose names tell their format. For others, set `files` and pass `--from`.
  files: '(?i)(\.wf|\.cxml|\.wgetrc|(^|/)((regex|crawl|automaton|suffix|prefix|domain|domaindenylist|fast)-urlfilter\.txt|robots\.txt|urlfilters\.json|ignores|wgetrc|winprofile\.ini|doit\.log|wildfilter\.toml))(\.template)?$'
  require_serial: true
