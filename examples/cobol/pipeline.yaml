name: bank
sources:
  accounts:
    spool: spool/accounts
    key: [account_id]
    format: {copybook: account.cpy}
steps:
  by_branch:
    from: accounts
    aggregate:
      by: [branch]
      values: {accounts: count(*), balance: sum(balance)}
tables:
  accounts: {from: accounts}
  branches: {from: by_branch}
