      * struct item of stock.c
       01  ITEM.
           05  ID         BINARY-LONG.
           05  ON-HAND    BINARY-LONG.
           05  MOVEMENTS  BINARY-LONG.
           05  NAME       PIC X(52).
