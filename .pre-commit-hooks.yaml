- id: wildfilter-lint
  name: wildfilter lint
  description: Find mistakes in URL filters. With `args` of `--fix`, fix those that change no verdict.
  entry: wildfilter lint --search
  language: python
  # The files whose names tell their format. For others, set `files` and pass `--from`.
  files: '(?i)(\.wf|\.sh|\.py|\.cxml|\.wgetrc|(^|/)((regex|crawl|automaton|suffix|prefix|domain|domaindenylist|fast)-urlfilter\.txt|robots\.txt|urlfilters\.json|ignores|wgetrc|winprofile\.ini|doit\.log|wildfilter\.toml))(\.template)?$'
  require_serial: true
  verbose: true  # or the note on a crawl that cannot be read would be hidden
