       01  ACCOUNT.
           05  ACCOUNT-ID     PIC 9(6).
           05  BRANCH         PIC X(4).
           05  HOLDER         PIC X(20).
           05  POSTINGS       PIC 99 COMP.
           05  BALANCE        PIC S9(9)V99 COMP-3.
