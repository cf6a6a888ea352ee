      * Keeps accounts in an indexed file. Each line of input is an
      * order: NEW (year), OPEN, POST or SHUT.
       IDENTIFICATION DIVISION.
       PROGRAM-ID. BANK.
       ENVIRONMENT DIVISION.
       INPUT-OUTPUT SECTION.
       FILE-CONTROL.
           SELECT OPTIONAL ACCOUNTS ASSIGN TO "accounts"
               ORGANIZATION INDEXED ACCESS DYNAMIC
               RECORD KEY ACCOUNT-ID
               ALTERNATE RECORD KEY BRANCH WITH DUPLICATES
               FILE STATUS OUTCOME.
       DATA DIVISION.
       FILE SECTION.
       FD  ACCOUNTS.
           COPY "account.cpy".
       WORKING-STORAGE SECTION.
       01  OUTCOME            PIC XX.
       01  THE-ORDER.
           05  VERB           PIC X(5).
           05  ORDER-ID       PIC 9(6).
           05  FILLER         PIC X.
           05  DETAILS.
               10  ORDER-BRANCH   PIC X(5).
               10  ORDER-HOLDER   PIC X(20).
       PROCEDURE DIVISION.
           OPEN I-O ACCOUNTS
           ACCEPT THE-ORDER
           PERFORM UNTIL THE-ORDER = SPACES
               PERFORM OBEY
               DISPLAY THE-ORDER(1:12) OUTCOME
               MOVE SPACES TO THE-ORDER
               ACCEPT THE-ORDER
           END-PERFORM
           CLOSE ACCOUNTS
           STOP RUN.
       OBEY.
           MOVE ALL "?" TO ACCOUNT
           MOVE ORDER-ID TO ACCOUNT-ID
           EVALUATE VERB
               WHEN "NEW"
                   CLOSE ACCOUNTS
                   OPEN OUTPUT ACCOUNTS
                   CLOSE ACCOUNTS
                   OPEN I-O ACCOUNTS
               WHEN "OPEN"
                   MOVE ORDER-BRANCH TO BRANCH
                   MOVE ORDER-HOLDER TO HOLDER
                   MOVE ZERO TO POSTINGS BALANCE
                   WRITE ACCOUNT
               WHEN "POST"
                   READ ACCOUNTS NOT INVALID KEY
                       ADD FUNCTION NUMVAL(DETAILS) TO BALANCE
                       ADD 1 TO POSTINGS
                       REWRITE ACCOUNT
                   END-READ
               WHEN "SHUT"
                   DELETE ACCOUNTS
           END-EVALUATE.
