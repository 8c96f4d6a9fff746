# Runs Maester 2.2 and the Maester 3 preview on one tenant, and then the three checks. docs/ci.md lists the variables
# and files that the project needs.
stages: [build, test]

maester:
  stage: build
  tags: [saas-windows-medium-amd64]
  parallel:
    matrix:
      - {MAESTER_VERSION: "[2.2.0]", RESULT_DIRECTORY: old-results}
      - {MAESTER_VERSION: "[2.2.0,)", RESULT_DIRECTORY: test-results}
  script:
    - |
      Install-PackageProvider NuGet -Force
      Install-Module Microsoft.PowerShell.PSResourceGet -Force
      Install-PSResource Pester -TrustRepository
      Install-PSResource Maester -Version $env:MAESTER_VERSION -Prerelease -TrustRepository
      $secret = ConvertTo-SecureString $env:AZURE_CLIENT_SECRET -AsPlainText -Force
      Connect-MgGraph -TenantId $env:AZURE_TENANT_ID -ClientSecretCredential ([pscredential]::new($env:AZURE_CLIENT_ID, $secret)) -NoWelcome
      $null = New-Item -ItemType Directory maester-tests
      Install-MaesterTests -Path maester-tests
      Invoke-Maester -Path maester-tests -OutputFolder $env:RESULT_DIRECTORY -OutputFolderFileName test-results -NonInteractive
  artifacts:
    when: always
    access: developer
    expire_in: 1 day
    paths: [$RESULT_DIRECTORY]

.conform:
  stage: test
  when: always
  artifacts:
    when: always
    paths: [conform/]
    reports:
      junit: conform/junit.xml
      codequality: conform/code-quality.json

.linux:
  extends: .conform
  image: debian:stable-slim
  before_script:
    - mkdir .maester-conform
    - tar -xzf tools/maester-conform.tar.gz -C .maester-conform --strip-components=1
    - export PATH="$PWD/.maester-conform/bin:$PATH"

.windows:
  extends: .conform
  tags: [saas-windows-medium-amd64]
  before_script:
    - Expand-Archive tools/maester-conform.zip .maester-conform
    - $env:PATH = (Convert-Path .maester-conform/*/bin) + [IO.Path]::PathSeparator + $env:PATH

check:
  extends: .windows
  script:
    - >-
      maester-conform check test-results
      --report junit=conform/junit.xml --report gitlab=conform/code-quality.json --report html=conform/report.html

schema-diff:
  extends: .linux
  script:
    - >-
      maester-conform schema-diff released/result-2.1.schema.json schemas/result-2.1.schema.json --direction both
      --report junit=conform/junit.xml --report gitlab=conform/code-quality.json --report html=conform/report.html

readers:
  extends: .linux
  script:
    - >-
      maester-conform readers test-results/test-results.json --before old-results/test-results.json
      --reader convertfrom-json --reader maester-import --reader maester-compare
      --report junit=conform/junit.xml --report gitlab=conform/code-quality.json --report html=conform/report.html
