rules:
  - id: python-removed-stdlib
    languages: [python]
    severity: ERROR
    message: "This has been removed from the standard library. Use collections.abc for the abstract classes, importlib for imp, and setuptools, shutil or packaging for distutils."
    patterns:
      - pattern-either:
          - patterns:
              - pattern-either:
                  - pattern: time.$NAME
                  - pattern: from time import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (clock)$
          - patterns:
              - pattern-either:
                  - pattern: platform.$NAME
                  - pattern: from platform import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (dist|linux_distribution|popen)$
          - patterns:
              - pattern-either:
                  - pattern: base64.$NAME
                  - pattern: from base64 import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (encodestring|decodestring)$
          - patterns:
              - pattern-either:
                  - pattern: fractions.$NAME
                  - pattern: from fractions import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (gcd)$
          - patterns:
              - pattern-either:
                  - pattern: plistlib.$NAME
                  - pattern: from plistlib import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (readPlist|writePlist|readPlistFromBytes|writePlistToBytes)$
          - patterns:
              - pattern-either:
                  - pattern: sys.$NAME
                  - pattern: from sys import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (getcheckinterval|setcheckinterval)$
          - patterns:
              - pattern-either:
                  - pattern: collections.$NAME
                  - pattern: from collections import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (AsyncGenerator|AsyncIterable|AsyncIterator|Awaitable|Callable
                    |Collection|Container|Coroutine|Generator|Hashable|ItemsView|Iterable
                    |Iterator|KeysView|Mapping|MappingView|MutableMapping|MutableSequence
                    |MutableSet|Reversible|Sequence|Set|Sized|ValuesView)$
          - patterns:
              - pattern-either:
                  - pattern: asyncio.$NAME
                  - pattern: from asyncio import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (coroutine)$
          - patterns:
              - pattern-either:
                  - pattern: inspect.$NAME
                  - pattern: from inspect import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (getargspec|ArgSpec|formatargspec)$
          - patterns:
              - pattern-either:
                  - pattern: gettext.$NAME
                  - pattern: from gettext import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (lgettext|ldgettext|lngettext|ldngettext|bind_textdomain_codeset)$
          - patterns:
              - pattern-either:
                  - pattern: configparser.$NAME
                  - pattern: from configparser import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (SafeConfigParser|LegacyInterpolation)$
          - patterns:
              - pattern-either:
                  - pattern: ssl.$NAME
                  - pattern: from ssl import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (wrap_socket|match_hostname|RAND_pseudo_bytes)$
          - patterns:
              - pattern-either:
                  - pattern: locale.$NAME
                  - pattern: from locale import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (format|resetlocale)$
          - patterns:
              - pattern-either:
                  - pattern: pkgutil.$NAME
                  - pattern: from pkgutil import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (ImpImporter|ImpLoader)$
          - patterns:
              - pattern-either:
                  - pattern: importlib.$NAME
                  - pattern: from importlib import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (find_loader)$
          - patterns:
              - pattern-either:
                  - pattern: importlib.abc.$NAME
                  - pattern: from importlib.abc import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (Finder)$
          - patterns:
              - pattern-either:
                  - pattern: importlib.util.$NAME
                  - pattern: from importlib.util import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (module_for_loader|set_loader|set_package)$
          - patterns:
              - pattern-either:
                  - pattern: sqlite3.$NAME
                  - pattern: from sqlite3 import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (enable_shared_cache)$
          - patterns:
              - pattern-either:
                  - pattern: pipes.$NAME
                  - pattern: from pipes import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (quote)$
          - patterns:
              - pattern-either:
                  - pattern: unittest.$NAME
                  - pattern: from unittest import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (makeSuite|findTestCases|getTestCaseNames)$
          - patterns:
              - pattern-either:
                  - pattern: re.$NAME
                  - pattern: from re import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (template|TEMPLATE)$
          - patterns:
              - pattern-either:
                  - pattern: typing.$NAME
                  - pattern: from typing import $NAME
              - metavariable-regex:
                  metavariable: $NAME
                  regex: >-
                    (?x) (io|re)$
          - pattern: import urllib2
          - pattern: import urlparse
          - pattern: import httplib
          - pattern: import cookielib
          - pattern: import Cookie
          - pattern: import BaseHTTPServer
          - pattern: import SimpleHTTPServer
          - pattern: import CGIHTTPServer
          - pattern: import SocketServer
          - pattern: import SimpleXMLRPCServer
          - pattern: import xmlrpclib
          - pattern: import ConfigParser
          - pattern: import HTMLParser
          - pattern: import htmlentitydefs
          - pattern: import Queue
          - pattern: import StringIO
          - pattern: import cStringIO
          - pattern: import cPickle
          - pattern: import copy_reg
          - pattern: import __builtin__
          - pattern: import Tkinter
          - pattern: import tkFileDialog
          - pattern: import tkMessageBox
          - pattern: import macpath
          - pattern: import dummy_threading
          - pattern: import _dummy_thread
          - pattern: import binhex
          - pattern: import asyncore
          - pattern: import asynchat
          - pattern: import smtpd
          - pattern: import imp
          - pattern: import aifc
          - pattern: import sunau
          - pattern: import chunk
          - pattern: import audioop
          - pattern: import crypt
          - pattern: import imghdr
          - pattern: import sndhdr
          - pattern: import lib2to3
          - pattern: import mailcap
          - pattern: import msilib
          - pattern: import nis
          - pattern: import ossaudiodev
          - pattern: import spwd
          - pattern: import nntplib
          - pattern: import telnetlib
          - pattern: import pipes
          - pattern: import uu
          - pattern: import xdrlib
          - pattern: import distutils
          - pattern: import cgi
          - pattern: import cgitb
          - patterns:
              - pattern-either:
                  - pattern: "self.$METHOD(...)"
              - metavariable-regex:
                  metavariable: $METHOD
                  regex: >-
                    (?x) (assertEquals|assertNotEquals|assertAlmostEquals|assertNotAlmostEquals
                    |assertRegexpMatches|assertNotRegexpMatches|assertRaisesRegexp|assert_
                    |failUnless|failIf|failUnlessEqual|failIfEqual|failUnlessAlmostEqual
                    |failIfAlmostEqual|failUnlessRaises|assertDictContainsSubset)$
          - pattern: |
              $T = threading.Thread(...)
              ...
              $T.isAlive()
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
