# Runs Maester 2.2 and the Maester 3 preview on one tenant, and then the three checks on Linux and on Windows.
# docs/ci.md lists the service connection and files that the project needs.
jobs:
  - job: maester
    pool:
      vmImage: ubuntu-latest
    strategy:
      matrix:
        old: {MAESTER_VERSION: "[2.2.0]", RESULT_DIRECTORY: old-results}
        new: {MAESTER_VERSION: "[2.2.0,)", RESULT_DIRECTORY: test-results}
    steps:
      - task: AzurePowerShell@5
        displayName: Run Maester
        inputs:
          azureSubscription: maester
          azurePowerShellVersion: LatestVersion
          pwsh: true
          ScriptType: InlineScript
          Inline: |
            Install-PSResource Pester -TrustRepository
            Install-PSResource Maester -Version $env:MAESTER_VERSION -Prerelease -TrustRepository
            Connect-MgGraph -AccessToken (Get-AzAccessToken -ResourceTypeName MSGraph -AsSecureString).Token -NoWelcome
            $null = New-Item -ItemType Directory maester-tests
            Install-MaesterTests -Path maester-tests
            Invoke-Maester -Path maester-tests -OutputFolder $env:RESULT_DIRECTORY -OutputFolderFileName test-results -NonInteractive
      - publish: $(RESULT_DIRECTORY)
        artifact: $(RESULT_DIRECTORY)
        condition: succeededOrFailed()

  - job: conform
    dependsOn: maester
    condition: succeededOrFailed()
    strategy:
      matrix:
        linux: {IMAGE: ubuntu-latest}
        windows: {IMAGE: windows-latest}
    pool:
      vmImage: $(IMAGE)
    steps:
      - pwsh: |
          $directory = (New-Item -ItemType Directory "$env:AGENT_TEMPDIRECTORY/maester-conform").FullName
          if ($IsWindows) {
            Expand-Archive tools/maester-conform.zip $directory
          } else {
            tar -xzf tools/maester-conform.tar.gz -C $directory
          }
          Write-Host ('##vso[task.prependpath]' + (Convert-Path "$directory/*/bin"))
        displayName: Install maester-conform
      - task: DownloadPipelineArtifact@2
        inputs: {artifactName: test-results, targetPath: $(Build.SourcesDirectory)/test-results}
      - task: DownloadPipelineArtifact@2
        inputs: {artifactName: old-results, targetPath: $(Build.SourcesDirectory)/old-results}
      - script: >-
          maester-conform check test-results
          --format azure --report junit=conform/check.xml --report html=conform/check.html
        displayName: Check the result
        condition: succeededOrFailed()
      - script: >-
          maester-conform schema-diff released/result-2.1.schema.json schemas/result-2.1.schema.json --direction both
          --format azure --report junit=conform/schema-diff.xml --report html=conform/schema-diff.html
        displayName: Check the schema change
        condition: succeededOrFailed()
      - script: >-
          maester-conform readers test-results/test-results.json --before old-results/test-results.json
          --reader convertfrom-json --reader maester-import --reader maester-compare
          --format azure --report junit=conform/readers.xml --report html=conform/readers.html
        displayName: Check the readers
        condition: succeededOrFailed()
      - task: PublishTestResults@2
        condition: succeededOrFailed()
        inputs:
          testResultsFormat: JUnit
          testResultsFiles: conform/*.xml
          testRunTitle: maester-conform on $(IMAGE)
      - publish: conform
        artifact: conform-$(IMAGE)
        condition: succeededOrFailed()
