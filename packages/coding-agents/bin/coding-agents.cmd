@type "%~dp0..\..\launcher\windows.txt" 1>&2
@exit /b 3
