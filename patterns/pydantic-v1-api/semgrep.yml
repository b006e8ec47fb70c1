rules:
  - id: pydantic-v1-api
    languages: [python]
    severity: ERROR
    message: "pydantic 2 rejects this. Use pydantic_settings.BaseSettings, pattern= for regex=, RootModel for __root__ and model_validator for root_validator."
    patterns:
      - pattern-either:
          - patterns:
              - pattern-either:
                  - pattern: pydantic.$NAME
                  - pattern: from pydantic import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (BaseSettings|SecretField|ConstrainedBytes|ConstrainedDate
                    |ConstrainedDecimal|ConstrainedFloat|ConstrainedFrozenSet|ConstrainedInt
                    |ConstrainedList|ConstrainedSet|ConstrainedStr|JsonWrapper|NoneBytes
                    |NoneStr|NoneStrBytes|Protocol|Required|StrBytes|compiled
                    |create_model_from_namedtuple|create_model_from_typeddict|parse_file_as
                    |parse_raw_as|stricturl|validate_model)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.fields.$NAME
                  - pattern: from pydantic.fields import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (ModelField|Undefined|SHAPE_LIST|SHAPE_SINGLETON)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.env_settings.$NAME
                  - pattern: from pydantic.env_settings import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (SettingsSourceCallable)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.schema.$NAME
                  - pattern: from pydantic.schema import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (schema)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.config.$NAME
                  - pattern: from pydantic.config import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (get_config|inherit_config|prepare_config)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.dataclasses.$NAME
                  - pattern: from pydantic.dataclasses import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (create_pydantic_model_from_dataclass|make_dataclass_validator
                    |set_validation)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.datetime_parse.$NAME
                  - pattern: from pydantic.datetime_parse import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (parse_date|parse_datetime|parse_duration|parse_time)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.error_wrappers.$NAME
                  - pattern: from pydantic.error_wrappers import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (ErrorWrapper)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.errors.$NAME
                  - pattern: from pydantic.errors import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (AnyStrMaxLengthError|AnyStrMinLengthError|ArbitraryTypeError|BoolError
                    |BytesError|CallableError|ClassError|ColorError|ConfigError
                    |DataclassTypeError|DateError|DateNotInTheFutureError|DateNotInThePastError
                    |DateTimeError|DecimalError|DecimalIsNotFiniteError|DecimalMaxDigitsError
                    |DecimalMaxPlacesError|DecimalWholeDigitsError|DictError|DurationError
                    |EmailError|EnumError|EnumMemberError|ExtraError|FloatError|FrozenSetError
                    |FrozenSetMaxLengthError|FrozenSetMinLengthError|HashableError
                    |IPv4AddressError|IPv4InterfaceError|IPv4NetworkError|IPv6AddressError
                    |IPv6InterfaceError|IPv6NetworkError|IPvAnyAddressError|IPvAnyInterfaceError
                    |IPvAnyNetworkError|IntEnumError|IntegerError|InvalidByteSize
                    |InvalidByteSizeUnit|InvalidDiscriminator|InvalidLengthForBrand|JsonError
                    |JsonTypeError|ListError|ListMaxLengthError|ListMinLengthError
                    |ListUniqueItemsError|LuhnValidationError|MissingDiscriminator|MissingError
                    |NoneIsAllowedError|NoneIsNotAllowedError|NotDigitError|NotNoneError
                    |NumberNotGeError|NumberNotGtError|NumberNotLeError|NumberNotLtError
                    |NumberNotMultipleError|PathError|PathNotADirectoryError|PathNotAFileError
                    |PathNotExistsError|PatternError|PyObjectError|PydanticTypeError
                    |PydanticValueError|SequenceError|SetError|SetMaxLengthError
                    |SetMinLengthError|StrError|StrRegexError|StrictBoolError|SubclassError
                    |TimeError|TupleError|TupleLengthError|UUIDError|UUIDVersionError|UrlError
                    |UrlExtraError|UrlHostError|UrlHostTldError|UrlPortError|UrlSchemeError
                    |UrlSchemePermittedError|UrlUserInfoError|WrongConstantError)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.main.$NAME
                  - pattern: from pydantic.main import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (validate_model)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.networks.$NAME
                  - pattern: from pydantic.networks import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (stricturl)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.tools.$NAME
                  - pattern: from pydantic.tools import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (parse_file_as|parse_raw_as)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.types.$NAME
                  - pattern: from pydantic.types import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (ConstrainedBytes|ConstrainedDate|ConstrainedDecimal|ConstrainedFloat
                    |ConstrainedFrozenSet|ConstrainedInt|ConstrainedList|ConstrainedSet
                    |ConstrainedStr|JsonWrapper|NoneBytes|NoneStr|NoneStrBytes|StrBytes)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.typing.$NAME
                  - pattern: from pydantic.typing import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (AbstractSetIntStr|AnyCallable|AnyClassMethod|CallableGenerator|DictAny
                    |DictIntStrAny|DictStrAny|IntStr|ListStr|MappingIntStrAny|NoArgAnyCallable
                    |NoneType|ReprArgs|SetStr|StrPath|TupleGenerator|WithArgsTypes
                    |all_literal_values|display_as_type|evaluate_forwardref|get_all_type_hints
                    |get_args|get_origin|get_sub_types|is_callable_type|is_classvar|is_finalvar
                    |is_literal_type|is_namedtuple|is_new_type|is_none_type|is_typeddict
                    |is_typeddict_special|is_union|new_type_supertype|resolve_annotations
                    |typing_base|update_field_forward_refs|update_model_forward_refs)$
          - patterns:
              - pattern-either:
                  - pattern: pydantic.utils.$NAME
                  - pattern: from pydantic.utils import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (ClassAttribute|DUNDER_ATTRIBUTES|PyObjectStr|ValueItems
                    |almost_equal_floats|get_discriminator_alias_and_values|get_model
                    |get_unique_discriminator_alias|in_ipython|is_valid_identifier|path_type
                    |validate_field_name)$
          - pattern: "pydantic.Field(..., regex=$V, ...)"
          - pattern: "pydantic.constr(..., regex=$V, ...)"
          - pattern: "pydantic.Field(..., const=$V, ...)"
          - pattern: "pydantic.Field(..., unique_items=$V, ...)"
          - pattern: "pydantic.conlist(..., unique_items=$V, ...)"
          - pattern: "pydantic.conlist(..., min_items=$V, ...)"
          - pattern: "pydantic.conset(..., min_items=$V, ...)"
          - pattern: "pydantic.confrozenset(..., min_items=$V, ...)"
          - pattern: "pydantic.conlist(..., max_items=$V, ...)"
          - pattern: "pydantic.conset(..., max_items=$V, ...)"
          - pattern: "pydantic.confrozenset(..., max_items=$V, ...)"
          - pattern: "pydantic.constr(..., curtail_length=$V, ...)"
          - pattern: |
              class $M(pydantic.BaseModel):
                ...
                __root__: $T
          - pattern: |
              class $M(pydantic.BaseModel):
                ...
                __root__: $T = $V
          - pattern: |
              @pydantic.validator(...)
              def $F(..., field, ...):
                ...
          - pattern: |
              @pydantic.validator(...)
              def $F(..., config, ...):
                ...
          - patterns:
              - pattern: |
                  @pydantic.root_validator
                  def $F(...):
                    ...
              - pattern-not: |
                  @pydantic.root_validator(..., pre=True, ...)
                  def $F(...):
                    ...
              - pattern-not: |
                  @pydantic.root_validator(..., skip_on_failure=True, ...)
                  def $F(...):
                    ...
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
      - pattern-not-inside: |
          import pydantic.v1
          ...
