rules:
  - id: numpy-removed-alias
    languages: [python]
    severity: ERROR
    message: "NumPy has removed this name. Use the builtin (float, int, object) or the current name (np.nan, np.inf, np.float64, np.prod)."
    patterns:
      - pattern-either:
          - patterns:
              - pattern-either:
                  - pattern: numpy.$NAME
                  - pattern: from numpy import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (fv|ipmt|irr|mirr|nper|npv|pmt|ppmt|pv|rate|loads|mafromtxt
                    |ndfromtxt|alen|asscalar|float|int|complex|object|str|unicode|typeDict
                    |MachAr|warnings|NaN|NAN|Inf|Infinity|infty|PINF|NINF|PZERO|NZERO
                    |float_|complex_|cfloat|singlecomplex|longfloat|longcomplex|clongfloat
                    |string_|bytes0|unicode_|str0|bool8|int0|uint0|object0|void0|product
                    |cumproduct|alltrue|sometrue|round_|mat|math|safe_eval|compare_chararrays
                    |msort|asfarray|cast|find_common_type|issubsctype|issubclass_|issctype
                    |obj2sctype|sctype2char|sctypes|maximum_sctype|nbytes|recfromcsv
                    |recfromtxt|fastCopyAndTranspose|geterrobj|seterrobj|set_string_function
                    |set_numeric_ops|get_array_wrap|deprecate|deprecate_with_doc|disp|source
                    |who|lookfor|add_docstring|add_newdoc|add_newdoc_ufunc|tracemalloc_domain
                    |byte_bounds|DataSource|format_parser|AxisError|ComplexWarning
                    |ModuleDeprecationWarning|RankWarning|TooHardError
                    |VisibleDeprecationWarning)$
          - patterns:
              - pattern-either:
                  - pattern: numpy.lib.$NAME
                  - pattern: from numpy.lib import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (function_base|arraysetops|arraypad|index_tricks|shape_base
                    |twodim_base|type_check|nanfunctions|histograms|polynomial|pad)$
          - pattern: "numpy.histogram(..., normed=$N, ...)"
          - pattern: "numpy.array(...).ptp(...)"
          - pattern: |
              $A = numpy.array(...)
              ...
              $A.ptp(...)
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
