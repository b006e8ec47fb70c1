rules:
  - id: pandas-removed-api
    languages: [python]
    severity: ERROR
    message: "pandas has removed this. Use pandas.concat for append, items for iteritems, loc or iloc for ix, and on_bad_lines for error_bad_lines."
    patterns:
      - pattern-either:
          - patterns:
              - pattern-either:
                  - pattern: pandas.$NAME
                  - pattern: from pandas import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (read_msgpack|to_msgpack|rolling_mean|rolling_std|rolling_sum|ewma
                    |TimeGrouper|scatter_matrix|np|datetime|SparseArray|SparseDataFrame
                    |SparseSeries|Panel|Int64Index|UInt64Index|Float64Index)$
          - patterns:
              - pattern-either:
                  - pattern: pandas.io.json.$NAME
                  - pattern: from pandas.io.json import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (json_normalize)$
          - patterns:
              - pattern-either:
                  - pattern: pandas.util.$NAME
                  - pattern: from pandas.util import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (testing)$
          - patterns:
              - pattern-either:
                  - pattern: pandas.util.testing.$NAME
                  - pattern: from pandas.util.testing import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (assert_frame_equal|assert_series_equal)$
          - patterns:
              - pattern-either:
                  - pattern: pandas.api.types.$NAME
                  - pattern: from pandas.api.types import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (is_categorical|is_extension_type)$
          - patterns:
              - pattern-either:
                  - pattern: pandas.core.common.$NAME
                  - pattern: from pandas.core.common import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (SettingWithCopyWarning)$
          - pattern: "$FRAME.append(..., ignore_index=$I, ...)"
          - pattern: "$FRAME.ix[...]"
          - patterns:
              - pattern-either:
                  - pattern-inside: |
                      $FRAME = pandas.DataFrame(...)
                      ...
                  - pattern-inside: |
                      $FRAME = pandas.read_csv(...)
                      ...
                  - pattern-inside: |
                      $FRAME = pandas.Series(...)
                      ...
                  - pattern-inside: |
                      def $F(..., $FRAME: pandas.DataFrame, ...):
                        ...
              - pattern-either:
                  - pattern: $FRAME.drop($LABELS, 1, ...)
                  - patterns:
                      - pattern: $FRAME.$METHOD(...)
                      - metavariable-regex:
                          metavariable: $METHOD
                          regex: >-
                            (?x) (append|as_matrix|get_values|get_value|set_value|clip_lower
                            |clip_upper|get_dtype_counts|convert_objects|reindex_axis|sortlevel
                            |to_msgpack|to_sparse|to_dense|iteritems|lookup|mad|slice_shift
                            |tshift)$
          - pattern: "pandas.read_csv(..., error_bad_lines=$V, ...)"
          - pattern: "pandas.read_csv(..., warn_bad_lines=$V, ...)"
          - pattern: "pandas.read_csv(..., squeeze=$V, ...)"
          - pattern: "pandas.read_csv(..., prefix=$V, ...)"
          - pattern: "pandas.read_csv(..., mangle_dupe_cols=$V, ...)"
          - pattern: "pandas.date_range(..., closed=$V, ...)"
          - pattern: "$FRAME.to_csv(..., line_terminator=$V, ...)"
          - pattern: |
              $W = pandas.ExcelWriter(...)
              ...
              $W.save()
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
